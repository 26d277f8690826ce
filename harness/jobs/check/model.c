#include "harness/jobs/check/model.h"

enum {
    EVERY_SIZE = 1 << 14, /* tables up to this are all tried; beyond it, a few usual sizes */
    LARGEST_TABLE = 1 << 22,
    FEWEST_TELLING = 12, /* points with a clear error, for a fit among so many to be no chance */
};

static double turns_value(const Function *fn, double turns) {
    return fn->odd ? sin(2 * G_PI * turns) : cos(2 * G_PI * turns);
}

static double target_value(Target target, double x) {
    if (target.unit != &UNITS[UNIT_RAD])
        return turns_value(target.fn, fmod(x, unit_turn(target.unit)) / unit_turn(target.unit));
    return target.fn->odd ? sin(x) : cos(x);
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
    int exponent;
    const double kept = ldexp(frexp(x, &exponent), model.bits);
    const double whole = model.rounding == TO_NEAREST  ? rint(kept)
                         : model.rounding == TIES_AWAY ? round(kept)
                                                       : trunc(kept);
    return target_value(model.target, model.bits ? ldexp(whole, exponent - model.bits) : x);
}

/* A table's index is computed in floats, so near the edge of a step either entry may be taken. */
double model_residual(Model model, Point point) {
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

/* Of two that fit about equally well, the one that was tried first is kept. */
static void try_model(Model model, const GArray *points, Model *best, double *rms) {
    const double most = best->bits || best->steps ? *rms / 2 : *rms;
    const double left = most > 0 ? model_rms(model, points, most) : INFINITY;
    if (left < most) {
        *best = model;
        *rms = left;
    }
}

Model model_fit_angle(Target target, const GArray *points, double *rms) {
    Model best = {0};
    const int width = MAX(target.input->format.width, target.type->format.width);
    for (int type = 0; type < TYPE_COUNT; type++)
        for (Rounding rounding = 0; rounding < INTERPOLATED && TYPES[type].format.width < width;
             rounding++)
            try_model((Model){target, TYPES[type].format.precision, 0, rounding}, points, &best,
                      rms);
    return best;
}

Model model_fit_table(Target target, const GArray *points, double *rms) {
    Model best = {0};
    int telling = 0;
    double last = NAN;
    for (guint i = 0; i < points->len; i++) {
        const Point point = g_array_index(points, Point, i);
        telling += fabs(point.error) > 3 * *rms + 4 * point.slack && fabs(point.x) != last;
        last = fabs(point.x);
    }
    for (int steps = 4; steps <= LARGEST_TABLE && telling >= FEWEST_TELLING && *rms > 0; steps++) {
        const bool usual =
            steps <= EVERY_SIZE || !(steps & (steps - 1)) || steps == 36000 || steps == 100000;
        for (Rounding rounding = 0; usual && rounding <= INTERPOLATED; rounding++)
            if (rounding != TIES_AWAY)
                try_model((Model){target, 0, steps, rounding}, points, &best, rms);
    }
    return best;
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
    const double radians = 2 * G_PI / unit_turn(target.unit);
    double most = 0;
    for (guint i = 0; i < points->len; i++) {
        const Point point = g_array_index(points, Point, i);
        const double shift = angle_shift(target, point);
        if (isnan(shift))
            return 0;
        most = shift > 0 ? fmax(most, shift / fabs(point.x * radians)) : most;
    }
    /* A shift shows if it is well above the slack, and well below a turn. */
    guint first = 0;
    guint end = 0;
    for (guint i = 0; i < points->len; i++) {
        const Point point = g_array_index(points, Point, i);
        const double reach = most * fabs(point.x * radians);
        first = reach <= 8 * point.slack ? i + 1 : first;
        end = reach < 1 ? i + 1 : end;
    }
    if (most > 0x1p-6 || end < first + 2 * FEWEST_TELLING ||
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
