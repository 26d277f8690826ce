#include "harness/jobs/check/model.h"

#include <float.h>

enum {
    EVERY_SIZE = 1 << 14, /* tables up to this are all tried; beyond it, a few usual sizes */
    LARGEST_TABLE = 1 << 22,
    FEWEST_DRIFTING = 24, /* points, for their shifts to show a trend */
};

static double radians_in(Target target) {
    return 2 * G_PI / unit_turn(target.unit);
}

static double turns_value(const Function *fn, double turns) {
    return fn->odd ? sin(2 * G_PI * turns) : cos(2 * G_PI * turns);
}

static double target_value(Target target, double x) {
    if (target.unit != &UNITS[UNIT_RAD])
        return turns_value(target.fn, fmod(x, unit_turn(target.unit)) / unit_turn(target.unit));
    return target.fn->odd ? sin(x) : cos(x);
}

static double part_of(Model model, int part, double value) {
    if (!(model.parts & part))
        return value;
    int exponent;
    const int bits = model.narrow->format.precision;
    const double kept = ldexp(frexp(value, &exponent), bits);
    const double whole = model.rounding == TO_NEAREST  ? rint(kept)
                         : model.rounding == TIES_AWAY ? round(kept)
                                                       : trunc(kept);
    return ldexp(whole, exponent - bits);
}

static double model_value(Model model, double x) {
    if (model.steps) {
        const double place = x / unit_turn(model.target.unit) * model.steps;
        const double node = model.rounding == TO_NEAREST ? round(place) : floor(place);
        const double value = turns_value(model.target.fn, node / model.steps);
        if (model.rounding != INTERPOLATED)
            return value;
        return value +
               (place - node) * (turns_value(model.target.fn, (node + 1) / model.steps) - value);
    }
    x = part_of(model, ROUNDS_X, x);
    if (model.parts <= ROUNDS_X && model.stretch == 0)
        return target_value(model.target, x);
    const double factor = part_of(model, ROUNDS_FACTOR, radians_in(model.target));
    const double angle = part_of(model, ROUNDS_PRODUCT, x * factor) * (1 + model.stretch);
    return model.target.fn->odd ? sin(angle) : cos(angle);
}

/* A table's index is computed in floats, so near the edge of a step either entry may be taken. */
double model_residual(Model model, Point point) {
    if (model.swapped)
        return fabs(point.x - model_value(model, point.y));
    const double blur = model.steps && model.rounding != INTERPOLATED ? 0x1p-22 * point.x : 0;
    const double a = point.y - model_value(model, point.x - blur);
    const double b = blur != 0 ? point.y - model_value(model, point.x + blur) : a;
    return fmax(fmin(fabs(a), fabs(b)) - point.slack, 0);
}

double model_rms(Model model, const GArray *points, double most) {
    double squares = 0;
    for (guint i = points->len; i-- > 0;) {
        squares += pow(model_residual(model, g_array_index(points, Point, i)), 2);
        if (!(squares <= most * most * points->len))
            return INFINITY;
    }
    return sqrt(squares / points->len);
}

static void add(GArray *models, Model model) {
    g_array_append_val(models, model);
}

/* Each function in the target's unit and in each named one, and the columns exchanged. */
void models_add_readings(Target target, GArray *models) {
    for (int unit = target.unit->other ? -1 : 0; unit < UNIT_COUNT; unit++)
        for (const Function *fn = FUNCTIONS; fn < FUNCTIONS + FN_COUNT; fn++)
            add(models, (Model){.target = {fn, target.input, target.type,
                                           unit < 0 ? target.unit : &UNITS[unit]}});
    add(models, (Model){target, .swapped = true});
}

void models_add_roundings(Target target, GArray *models) {
    const int width = MAX(target.input->format.width, target.type->format.width);
    const int most = target.unit == &UNITS[UNIT_RAD] ? ROUNDS_X : ROUNDS_ALL;
    for (const Type *type = TYPES; type < TYPES + TYPE_COUNT; type++)
        for (int parts = 1; parts <= most && type != &TYPES[TYPE_F64]; parts++)
            for (Rounding rounding = 0; rounding < INTERPOLATED; rounding++)
                if (parts > ROUNDS_X || type->format.width < width)
                    add(models, (Model){target, type, parts, .rounding = rounding});
}

bool model_shows_stretch(Target target, double share) {
    return fabs(share) > ldexp(1, 2 - target.type->format.precision) && fabs(share) <= 0x1p-6;
}

/* An angle may be made with such a pi, or reduced by it. */
void models_add_short_pis(Target target, GArray *models) {
    static const double PIS[] = {3.14,        22. / 7,      3.141,        3.142,        3.1415,
                                 3.1416,      3.14159,      3.141592,     3.141593,     355. / 113,
                                 3.1415926,   (float)G_PI,  3.1415927,    3.14159265,   3.141592653,
                                 3.141592654, 3.1415926535, 3.1415926536, 3.14159265359};
    for (const double *pi = PIS; pi < PIS + G_N_ELEMENTS(PIS); pi++) {
        if (!model_shows_stretch(target, *pi / G_PI - 1))
            continue;
        add(models, (Model){target, .stretch = *pi / G_PI - 1, .pi = *pi});
        add(models, (Model){target, .stretch = G_PI / *pi - 1, .pi = *pi});
    }
}

void models_add_tables(Target target, GArray *models) {
    for (int steps = 4; steps <= LARGEST_TABLE; steps++) {
        const bool usual =
            steps <= EVERY_SIZE || !(steps & (steps - 1)) || steps == 36000 || steps == 100000;
        for (Rounding rounding = 0; usual && rounding <= INTERPOLATED; rounding++)
            if (rounding != TIES_AWAY)
                add(models, (Model){target, .rounding = rounding, .steps = steps});
    }
}

/* Recursive least squares. Small angles come first, and so no large one slips by a turn. A point
 * whose slope is lost in its slack moves nothing. */
Model model_fit_stretch(Target target, const GArray *points) {
    Model model = {.target = target};
    double weight = DBL_MIN;
    FOR_EACH_VALUE(const Point, point, points) {
        const double angle = point->x * radians_in(target);
        const double at = angle * (1 + model.stretch);
        const double slope = angle * (target.fn->odd ? cos(at) : -sin(at));
        weight += slope * slope + 64 * point->slack * point->slack;
        model.stretch += slope * (point->y - model_value(model, point->x)) / weight;
    }
    return model;
}

/* The least change of the angle, in radians, that gives the output to within its slack. */
static double angle_shift(Target target, Point point) {
    if (fabs(point.error) <= point.slack)
        return 0;
    return fabs(asin(point.y - copysign(point.slack, point.error)) -
                asin(CLAMP(target_value(target, point.x), -1, 1)));
}

/* Any outputs fit some shifts of the angle. They are believed if their mean is near their maximum,
 * and from the lower half of the inputs to the upper, they grow more like x than like 1 or x^2. */
double model_fit_drift(Target target, const GArray *points) {
    const double radians = radians_in(target);
    double most = 0;
    FOR_EACH_VALUE(const Point, point, points) {
        const double shift = angle_shift(target, *point);
        if (isnan(shift))
            return 0;
        most = shift > 0 ? fmax(most, shift / fabs(point->x * radians)) : most;
    }
    /* A shift shows if it is well above the slack, and well below a turn. */
    guint first = 0;
    guint end = 0;
    FOR_EACH_VALUE(const Point, point, points) {
        const double reach = most * fabs(point->x * radians);
        first = reach <= 8 * point->slack ? point_index + 1 : first;
        end = reach < 1 ? point_index + 1 : end;
    }
    if (end < first + FEWEST_DRIFTING ||
        fabs(g_array_index(points, Point, end - 1).x * radians) < G_PI)
        return 0;
    const guint half = (end - first) / 2;
    double shares[2] = {0};
    double sizes[2] = {0};
    for (guint i = 0; i < 2 * half; i++) {
        const Point point = g_array_index(points, Point, first + i);
        shares[i >= half] += angle_shift(target, point) / fabs(point.x * radians) / half;
        sizes[i >= half] += log(fabs(point.x)) / half;
    }
    const double span = sizes[1] - sizes[0];
    return span > 0.7 && fabs(log(shares[1] / shares[0])) < span / 2 &&
                   fmin(shares[0], shares[1]) > most / 8
               ? most
               : 0;
}
