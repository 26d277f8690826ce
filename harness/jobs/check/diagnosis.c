#include "harness/jobs/check/diagnosis.h"

#include "harness/jobs/check/fixed_point.h"
#include "harness/jobs/check/model.h"
#include "harness/support/numbers.h"
#include "harness/sweep/limits.h"

enum {
    FIT_FACTOR = 20,   /* by which another reading must shrink the RMS error */
    MODEL_FACTOR = 10, /* likewise for a rounded angle or a table */
    FEWEST_ROWS = 3,   /* that a fit may rest on */
    FEWEST_TYPED = 16, /* outputs, before it is no chance that a narrower type holds them all */
    GROWTH_FACTOR = 8, /* of the error, from small inputs to large */
    BASE_ROWS = 8,     /* that the error at small inputs is taken from, at least */
};

/* The ways to read the rows. Those below READINGS are each function in each named unit. */
enum { READINGS = FN_COUNT * UNIT_COUNT, OTHER_FUNCTION = READINGS, SWAPPED };

/* The narrower types, from the least precise. */
static const struct {
    int type;
    const char *title;
} NARROW[] = {{TYPE_BF16, "bfloat16"}, {TYPE_F16, "float16 or TF32"}, {TYPE_F32, "float32"}};

typedef struct {
    const Assessment *assessment;
    Target target;
    Format format, input;
    GArray *points;      /* the rows of the sample that have a finite output, in order of |x| */
    const Type *outputs; /* the narrowest type that holds them all */
    double rms;          /* of their errors */
    json_t *list;
} Case;

G_GNUC_PRINTF(4, 5)
static void state(Case *c, const char *kind, json_t *figures, const char *format, ...) {
    va_list values;
    va_start(values, format);
    json_t *json = json_pack("{ss so}", "kind", kind, "text", json_vsprintf(format, values));
    va_end(values);
    json_object_update_new(json, figures);
    json_array_append_new(c->list, json);
}

/* States a cause that leaves an RMS error of `rms`. */
static bool state_fit(Case *c, const char *kind, json_t *figures, double rms, const char *cause,
                      const char *advice) {
    json_object_set_new(figures, "rms", json_error(rms));
    state(c, kind, figures,
          "%s: allowing for that, the RMS error over %s rows is %.3g, not %.3g.%s", cause,
          number_count(c->points->len).text, rms, c->rms, advice);
    return true;
}

static Target reading(const Case *c, int index) {
    Target target = c->target;
    if (index < READINGS) {
        target.fn = &FUNCTIONS[index / UNIT_COUNT];
        target.unit = &UNITS[index % UNIT_COUNT];
    } else if (index == OTHER_FUNCTION) {
        target.fn = &FUNCTIONS[target.fn->odd ? FN_COS : FN_SIN];
    }
    return target;
}

/* The RMS error of the rows read as `target`, and the RMS of the outputs themselves. */
static double rms_as(const Case *c, Target target, bool swapped, double *size) {
    double squares = 0;
    double outputs = 0;
    for (guint i = 0; i < c->points->len; i++) {
        const Row given = g_array_index(c->points, Point, i).row;
        const Row row = swapped ? (Row){given.y, given.x} : given;
        squares += pow(reference_score_fast(reference_for(target), row.x, row.y).error, 2);
        outputs += pow(bits_value(c->format, row.y), 2);
    }
    *size = sqrt(outputs / c->points->len);
    return sqrt(squares / c->points->len);
}

/* The fit must also be close beside the outputs' size: zeros fit any smaller unit better. */
static bool find_better_reading(Case *c) {
    double best = c->rms / FIT_FACTOR;
    int found = -1;
    const bool swappable = c->target.input == c->target.type;
    for (int i = 0; i < SWAPPED + swappable; i++) {
        double size;
        const double rms = rms_as(c, reading(c, i), i == SWAPPED, &size);
        if (rms < fmin(best, size / FIT_FACTOR) && c->rms > size / FIT_FACTOR) {
            found = i;
            best = rms;
        }
    }
    if (found < 0)
        return false;
    const Target other = reading(c, found);
    json_t *figures = json_pack("{ss ss}", "fn", other.fn->name, "unit", other.unit->name);
    if (found == SWAPPED)
        return state_fit(c, "swapped", figures, best, "The columns seem to be swapped",
                         " Give the inputs first.");
    const bool named = !other.unit->other;
    g_autofree char *cause =
        g_strdup_printf("The outputs fit the %s of %s far better",
                        other.fn->odd ? "sine" : "cosine", named ? other.unit->title : "the angle");
    g_autofree char *advice = g_strdup_printf(named ? " Try --fn %s --unit %s." : " Try --fn %s.",
                                              other.fn->name, other.unit->name);
    return state_fit(c, other.fn == c->target.fn ? "unit" : "function", figures, best, cause,
                     advice);
}

/* How many of the sample's finite outputs `narrow` does not hold. */
static guint count_unheld(const Case *c, Format narrow) {
    guint count = 0;
    for (guint i = 0; i < c->assessment->sample->len; i++) {
        const double value = bits_value(c->format, g_array_index(c->assessment->sample, Row, i).y);
        count += isfinite(value) && bits_value(narrow, dump_round(narrow, value)) != value;
    }
    return count;
}

/* The slack allows for a function that is good to 2 ULP, or for rounding to a narrower type. */
static Point point_of(const Case *c, Row row, const Type *outputs) {
    const double y = bits_value(c->format, row.y);
    const double gap = bits_spacing(outputs->format, dump_round(outputs->format, y));
    return (Point){row, bits_value(c->input, row.x), y,
                   reference_score_fast(reference_for(c->target), row.x, row.y).error,
                   margin_at(c->assessment->printed, c->target, row, y) +
                       gap * (outputs->format.width == 16 && outputs != c->target.type ? 0.5 : 2)};
}

static bool find_constant(Case *c) {
    const GArray *sample = c->assessment->sample;
    const Row first = g_array_index(sample, Row, 0);
    bool constant = true;
    bool copied = true;
    bool varied = false;
    for (guint i = 0; i < sample->len; i++) {
        const Row row = g_array_index(sample, Row, i);
        constant &= bits_same_value(c->format, row.y, first.y);
        copied &= bits_value(c->format, row.y) == bits_value(c->input, row.x);
        varied |= fabs(reference_score_fast(reference_for(c->target), row.x, 0).error -
                       reference_score_fast(reference_for(c->target), first.x, 0).error) > 0.1;
    }
    if (!varied || !(constant || copied) || sample->len < FEWEST_ROWS)
        return false;
    state(c, "constant", json_object(),
          "All %s outputs looked at are %s. Did the kernel run, and were its results copied back? "
          "Check cudaGetLastError() after the launch.",
          number_count(sample->len).text,
          constant ? number_decimal(c->format, first.y).text : "their own inputs");
    return true;
}

/* The RMS error that a model must get below: a small part of what the slack does not explain. */
static double rms_to_beat(const Case *c) {
    const double unexplained = model_rms((Model){.target = c->target}, c->points, INFINITY);
    return 2 * unexplained > c->rms && unexplained > 0x1p-46 ? unexplained / MODEL_FACTOR : 0;
}

static bool find_rounded_angle(Case *c) {
    double rms = rms_to_beat(c);
    const Model model = model_fit_angle(c->target, c->points, &rms);
    if (!model.bits)
        return false;
    const Type *type = &TYPES[model.bits == 8 ? TYPE_BF16 : model.bits == 11 ? TYPE_F16 : TYPE_F32];
    const bool half = type == &TYPES[TYPE_F16];
    const bool tf32 = half && (model.rounding != TO_NEAREST ||
                               fabs(g_array_index(c->points, Point, c->points->len - 1).x) > 65520);
    g_autofree char *cause = g_strdup_printf(
        "The error is that of %s the angle to %s before the function%s",
        model.rounding == DOWNWARD ? "truncating" : "rounding",
        half ? "11 bits, as in float16 (half) or in a TF32 matrix product," : type->title,
        c->outputs == type ? ", and of rounding the result" : "");
    const bool wide = format_is_wide(c->format) || type == &TYPES[TYPE_F32];
    g_autofree char *advice = g_strconcat(
        " Keep the angle in ", TYPES[wide ? TYPE_F64 : TYPE_F32].title,
        half ? ", and compute it without a matrix product or with TF32 off." : ".", NULL);
    return state_fit(c, "angle_rounding",
                     json_pack("{ss si}", "type", tf32 ? "tf32" : type->name, "bits", model.bits),
                     rms, cause, advice);
}

static bool find_table(Case *c) {
    static const char *const lookups[][2] = {
        [TO_NEAREST] = {"nearest", "the nearest entry"},
        [DOWNWARD] = {"floor", "the entry below the angle"},
        [INTERPOLATED] = {"linear", "linear interpolation between entries"}};
    double rms = rms_to_beat(c);
    const Model model = model_fit_table(c->target, c->points, &rms);
    g_autofree char *cause =
        g_strdup_printf("The outputs are those of %s of a table of %d steps to the turn",
                        lookups[model.rounding][1], model.steps);
    return model.steps && state_fit(c, "table",
                                    json_pack("{si ss}", "size", model.steps, "lookup",
                                              lookups[model.rounding][0]),
                                    rms, cause, "");
}

/* Within two roundings of the type itself, the cause may as well lie inside the function. */
static bool find_drift(Case *c) {
    const double share = rms_to_beat(c) > 0 ? model_fit_drift(c->target, c->points) : 0;
    if (share <= ldexp(1, 2 - c->format.precision))
        return false;
    const int bits = (int)floor(-log2(share));
    const char *title = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(NARROW); i++)
        title = abs(TYPES[NARROW[i].type].format.precision - bits) <= 1 ? NARROW[i].title : title;
    state(c, "angle_error", json_pack("{so}", "relative", json_error(share)),
          "The errors are those of an angle that is off by up to %.3g of itself (within 2^-%d), as "
          "from %s%s%sa constant with too few digits. Look at how the angle is computed.",
          share, bits, title ? "a " : "", title ? title : "", title ? " factor, or " : "");
    return true;
}

/* One row proves nothing, so this lists all that would give its output. Among many rows, that must
 * be no value that comes about by chance. */
static void find_possible_cause(Case *c) {
    const Witness *worst = &c->assessment->record->tally->max_abs;
    const Point point = point_of(c, (Row){worst->x, worst->y}, c->target.type);
    const Text x = number_decimal(c->input, worst->x);
    if (!isfinite(point.y) || fabs(point.error) < 100 * point.slack + 0x1p-46 ||
        (c->points->len >= FEWEST_ROWS &&
         (point.slack > 1e-4 * fabs(point.y) || fabs(point.y) > 0.9999)))
        return;
    /* Another program's conversion of the unit rounds the angle. */
    Point loose = point;
    loose.slack += fmin(ldexp(fabs(point.x), 1 - c->format.precision), fabs(point.error) / 1e4);
    g_autoptr(GString) causes = g_string_new(NULL);
    for (int i = 0; i < READINGS; i++) {
        const Target other = reading(c, i);
        if (model_residual((Model){.target = other}, loose) == 0)
            g_string_append_printf(
                causes, ", or the %s of %s %.*s", other.fn->odd ? "sine" : "cosine", x.text,
                (int)strlen(other.unit->title) - (fabs(point.x) == 1), other.unit->title);
    }
    if (fabs(2 * point.y - point.error) <= point.slack)
        g_string_append(causes, ", or the right value with the wrong sign");
    for (size_t i = 0; i < G_N_ELEMENTS(NARROW); i++) {
        const Model model = {c->target, TYPES[NARROW[i].type].format.precision, 0, TO_NEAREST};
        if (model.bits < c->format.precision && model_residual(model, point) == 0)
            g_string_append_printf(causes, ", or the result for an angle rounded to %s",
                                   NARROW[i].title);
    }
    if (causes->len)
        state(
            c, "possible_cause", json_pack("{ss}", "x", number_hex(c->input, worst->x).text),
            "One value proves nothing, but here is a possibility: at x = %s, the output %s is %s.",
            x.text, number_decimal(c->format, worst->y).text, causes->str + strlen(", or "));
}

/* Zeros, ones and other values of a few bits are held by every type, and show nothing. */
static void find_narrow_outputs(Case *c) {
    const Format few_bits = {.width = 11, .precision = 3};
    const Type *type = c->outputs;
    if (type != c->target.type &&
        c->points->len >= (type->format.width == 16 ? FEWEST_TYPED : FEWEST_ROWS) &&
        2 * count_unheld(c, few_bits) > c->points->len &&
        c->assessment->record->tally->total.outside == 0)
        state(c, "narrow_outputs", json_pack("{ss}", "type", type->name),
              "All %s outputs looked at are %s values. If the program works in that type, give "
              "--type %s to count in its ULPs.",
              number_count(c->points->len).text, type->title, type->name);
}

/* The error at small inputs is that of one period, or of the first rows beyond it, and no less than
 * rounding near 1. It grows if most binades from some point on are well above that: one bad row is
 * no trend. */
static void find_growth(Case *c) {
    const Tally *tally = c->assessment->record->tally;
    const double *errors = c->assessment->margin.by_binade;
    const int period = binade_of(c->input, range_period(c->target).hi);
    const int count = binade_count(c->input);
    double base = ldexp(1, -c->format.precision - 1);
    int binade = 0;
    for (uint64_t rows = 0; binade < count && (binade <= period || rows < BASE_ROWS); binade++) {
        base = fmax(base, errors[binade]);
        rows += tally->binades[binade].points;
    }
    const double small = bits_value(c->input, binade_start(c->input, binade));
    while (binade < count && errors[binade] <= 2 * base)
        binade++;
    int seen = 0;
    int raised = 0;
    double largest = 0;
    for (int b = binade; b < count; b++) {
        seen += tally->binades[b].points > tally->binades[b].nonfinite;
        raised += errors[b] > 2 * base;
        largest = fmax(largest, errors[b]);
    }
    if (raised < 2 || 4 * raised < 3 * seen || largest < GROWTH_FACTOR * base)
        return;

    const uint64_t from = binade_start(c->input, binade);
    const Limit *failed = sweep_record_first_failure(c->assessment->record);
    const bool bounded = c->assessment->record->limits->len || c->assessment->undecided->len;
    g_autofree char *breach =
        failed ? g_strdup_printf(" The %s first breaks the bound of %g%s at x = %s.",
                                 LIMIT_TITLES[failed->kind], failed->value,
                                 failed->rtol ? " and its rtol" : "",
                                 number_decimal(c->input, failed->failure.x).text)
               : g_strdup(bounded
                              ? ""
                              : " A bound such as --max-abs finds the first input that breaks it.");
    state(c, "growth",
          json_pack("{ss so}", "from", number_hex(c->input, from).text, "max_abs",
                    json_error(largest)),
          "The error grows with the magnitude of x: it is within %.3g below %g, over twice that "
          "in the binade from %s, and reaches %.3g.%s",
          base, small, number_decimal(c->input, from).text, largest, breach);
}

/* Whether a method matches with the flag, and the same code without it does not. */
static bool needs_fast_math(const GPtrArray *methods) {
    for (guint i = 0; i < methods->len; i++) {
        const Method *fast = methods->pdata[i];
        bool telling = strstr(fast->flags, FAST_MATH_FLAG) != NULL;
        for (guint j = 0; j < methods->len; j++) {
            const Method *plain = methods->pdata[j];
            telling &= *plain->flags || !g_str_equal(plain->expression, fast->expression);
        }
        if (telling)
            return true;
    }
    return false;
}

static void state_matches(Case *c, const GPtrArray *methods, bool bits) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < methods->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", ((Method *)methods->pdata[i])->name);
    state(c, bits ? "match" : "match_digits", json_object(),
          "On every row, these %s the results of %s.%s",
          bits ? "are bit for bit" : "agree, to the digits printed, with", names->str,
          needs_fast_math(methods) ? " Is " FAST_MATH_FLAG " on?" : "");
}

static void state_zeros(Case *c) {
    g_autoptr(GString) examples = g_string_new(NULL);
    for (int negative = 0; negative <= 1; negative++)
        if (c->assessment->wrong_zero[negative].found)
            g_string_append_printf(
                examples, "%s%s%s(%s) is %c0", examples->len ? " and " : "", c->target.fn->name,
                c->target.unit == &UNITS[UNIT_HALFTURN] ? "pi" : "",
                number_decimal(c->input, c->assessment->wrong_zero[negative].x).text,
                "+-"[negative]);
    state(c, "zero_sign", json_pack("{sI}", "rows", (json_int_t)c->assessment->wrong_zeros),
          "A zero has the wrong sign in %s of the rows: by IEEE 754, %s. That is no error in "
          "value, and breaks no bound.",
          number_count(c->assessment->wrong_zeros).text, examples->str);
}

static void state_digits(Case *c) {
    const ErrorMargin *margin = &c->assessment->margin;
    const Printed *printed = c->assessment->printed;
    const bool inputs = printed[COLUMN_X].style != PRINTED_IN_FULL;
    g_autofree char *rest =
        margin->own_abs > 0
            ? g_strdup_printf("The program's own error is at least %s (%s ULP)",
                              number_error(margin->own_abs, 3).text,
                              number_error(margin->own_ulps, 3).text)
            : g_strdup("That covers all the error seen, so none of it need be the program's");
    state(c, "few_digits",
          json_pack("{sI so so so so}", "rows", (json_int_t)margin->rows, "explains_abs",
                    json_error(margin->abs), "explains_ulp", json_error(margin->ulps), "own_abs",
                    json_error(margin->own_abs), "own_ulp", json_error(margin->own_ulps)),
          "Too few digits were printed to pin the %s in %s of the rows, so the errors are "
          "those of the text, not of the program. Printing can explain up to %s (%s ULP). %s. "
          "Print with %%.%dg or %%a.",
          !inputs                                      ? "outputs"
          : printed[COLUMN_Y].style == PRINTED_IN_FULL ? "inputs"
                                                       : "values",
          number_count(margin->rows).text, number_error(margin->abs, 3).text,
          number_error(margin->ulps, 3).text, rest, printed_full_digits(c->format));
}

static int by_magnitude(const void *a, const void *b) {
    const double difference = fabs(((const Point *)a)->x) - fabs(((const Point *)b)->x);
    return (difference > 0) - (difference < 0);
}

json_t *diagnose(const Assessment *assessment, const Matches *matches) {
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(Point));
    const Target target = assessment->record->tally->target;
    Case c = {assessment,  target, target.type->format, target.input->format, points,
              target.type, 0,      json_array()};
    for (size_t i = 0; i < G_N_ELEMENTS(NARROW) && c.outputs == target.type; i++) {
        const Type *type = &TYPES[NARROW[i].type];
        c.outputs = type->format.width < c.format.width && !count_unheld(&c, type->format)
                        ? type
                        : c.outputs;
    }
    for (guint i = 0; i < assessment->sample->len; i++) {
        const Row row = g_array_index(assessment->sample, Row, i);
        if (bits_finite(c.format, row.y))
            g_array_append_vals(points, (Point[]){point_of(&c, row, c.outputs)}, 1);
    }
    g_array_sort(points, by_magnitude);

    /* Where printing covers all of the error, every good method agrees to the digits. */
    const bool errs = assessment->margin.own_abs > 0;
    if (assessment->margin.rows)
        state_digits(&c);
    if (matches && matches->methods->len)
        state_matches(&c, matches->methods, true);
    else if (matches && matches->to_digits->len && errs)
        state_matches(&c, matches->to_digits, false);
    if (assessment->wrong_zeros)
        state_zeros(&c);
    if (!errs || !assessment->sample->len || find_constant(&c) ||
        fixed_point_suspected(assessment, c.list))
        return c.list;
    const bool enough = points->len >= FEWEST_ROWS;
    c.rms = rms_as(&c, target, false, &(double){0});
    if (enough && find_better_reading(&c))
        return c.list;
    if (!enough || !(find_rounded_angle(&c) || find_drift(&c) || find_table(&c)))
        find_possible_cause(&c);
    find_narrow_outputs(&c);
    find_growth(&c);
    return c.list;
}
