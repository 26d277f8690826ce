#include "harness/dumps/diagnosis.h"

#include "harness/support/numbers.h"
#include "harness/sweep/limits.h"

enum {
    FIT_FACTOR = 20,   /* by which another reading must shrink the RMS error */
    ANGLE_FACTOR = 10, /* likewise for a rounded angle */
    FEWEST_ROWS = 3,   /* that a fit may rest on */
    FEWEST_TYPED = 16, /* outputs, before it is no chance that a narrower type holds them all */
    GROWTH_FACTOR = 8, /* of the error, from small inputs to large */
    BASE_ROWS = 8,     /* that the error at small inputs is taken from, at least */
};

typedef struct {
    const Assessment *assessment;
    Target target;
    Format format;
    GArray *rows; /* of the sample, those with a finite output */
    double rms;   /* of their errors */
    json_t *list;
} Case;

static void state(Case *c, const char *kind, json_t *figures, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

static void state(Case *c, const char *kind, json_t *figures, const char *format, ...) {
    va_list values;
    va_start(values, format);
    json_t *json = json_pack("{ss so}", "kind", kind, "text", json_vsprintf(format, values));
    va_end(values);
    json_object_update_new(json, figures);
    json_array_append_new(c->list, json);
}

static Row row_at(const Case *c, guint index) {
    return g_array_index(c->rows, Row, index);
}

/* The RMS error of the rows read as `target`, and the RMS of the outputs themselves. */
static double rms_as(const Case *c, Target target, bool swapped, double *size) {
    const Reference *reference = reference_for(target);
    double squares = 0;
    double outputs = 0;
    for (guint i = 0; i < c->rows->len; i++) {
        const Row row = swapped ? (Row){row_at(c, i).y, row_at(c, i).x} : row_at(c, i);
        squares += pow(reference_score_fast(reference, row.x, row.y).error, 2);
        outputs += pow(bits_value(c->format, row.y), 2);
    }
    *size = sqrt(outputs / c->rows->len);
    return sqrt(squares / c->rows->len);
}

/* The fit must also be close beside the outputs' size: zeros fit any smaller unit better. */
static bool find_better_reading(Case *c) {
    double best = c->rms / FIT_FACTOR;
    Target found = {0};
    bool found_swapped = false;
    for (int i = 0; i <= FN_COUNT * UNIT_COUNT; i++) {
        const bool swapped = i == FN_COUNT * UNIT_COUNT;
        const Target other =
            swapped ? c->target
                    : target_of(&FUNCTIONS[i / UNIT_COUNT], c->target.type, &UNITS[i % UNIT_COUNT]);
        double size;
        const double rms = rms_as(c, other, swapped, &size);
        if (rms < best && rms < size / FIT_FACTOR && c->rms > size / FIT_FACTOR) {
            best = rms;
            found = other;
            found_swapped = swapped;
        }
    }
    if (!found.fn)
        return false;
    json_t *figures = json_pack("{ss ss so}", "fn", found.fn->name, "unit", found.unit->name, "rms",
                                json_error(best));
    if (found_swapped)
        state(c, "swapped", figures,
              "The columns seem to be swapped: the other way round, the RMS error over %s rows is "
              "%.3g, not %.3g. Give the inputs first, or use --columns.",
              number_count(c->rows->len).text, best, c->rms);
    else
        state(c, found.fn == c->target.fn ? "unit" : "function", figures,
              "The outputs fit the %s of %s far better: the RMS error over %s rows is then %.3g, "
              "not %.3g. Try --fn %s --unit %s.",
              found.fn->odd ? "sine" : "cosine", found.unit->title, number_count(c->rows->len).text,
              best, c->rms, found.fn->name, found.unit->name);
    return true;
}

/* How many of the rows have, in one column, a value that `narrow` holds too. */
static guint count_held(const Case *c, Format narrow, int side) {
    guint count = 0;
    for (guint i = 0; i < c->rows->len; i++) {
        const double value =
            bits_value(c->format, side == COLUMN_X ? row_at(c, i).x : row_at(c, i).y);
        count += bits_value(narrow, dump_round(narrow, value, NULL)) == value;
    }
    return count;
}

/* The RMS error at the angles rounded to `narrow`, less the outputs' own rounding to it if they
 * have had that too. *moved is the RMS change in f that the angles' rounding makes. */
static double rms_at_rounded(const Case *c, Format narrow, double *moved) {
    const Reference *reference = reference_for(c->target);
    const bool narrow_outputs = count_held(c, narrow, COLUMN_Y) == c->rows->len;
    double squares = 0;
    double changes = 0;
    for (guint i = 0; i < c->rows->len; i++) {
        const Row row = row_at(c, i);
        const uint64_t angle = dump_round(narrow, bits_value(c->format, row.x), NULL);
        if (!bits_finite(narrow, angle))
            return INFINITY;
        const uint64_t x = dump_round(c->format, bits_value(narrow, angle), NULL);
        const double error = reference_score_fast(reference, x, row.y).error;
        const uint64_t y = dump_round(narrow, bits_value(c->format, row.y), NULL);
        squares += pow(fmax(fabs(error) - (narrow_outputs ? printed_gap(narrow, y) / 2 : 0), 0), 2);
        changes += pow(error - reference_score_fast(reference, row.x, row.y).error, 2);
    }
    *moved = sqrt(changes / c->rows->len);
    return sqrt(squares / c->rows->len);
}

/* The narrower types, narrowest first. */
static const int NARROWER[] = {TYPE_BF16, TYPE_F16, TYPE_F32};

static void find_rounded_angle(Case *c) {
    for (size_t i = 0; i < G_N_ELEMENTS(NARROWER); i++) {
        const Type *type = &TYPES[NARROWER[i]];
        if (type->format.width >= c->format.width)
            continue;
        double moved = 0;
        const double rest = rms_at_rounded(c, type->format, &moved);
        if (rest * ANGLE_FACTOR >= c->rms || 2 * moved < c->rms)
            continue;
        state(c, "angle_rounding",
              json_pack("{ss so}", "type", type->name, "rms", json_error(rest)),
              "The error is that of rounding the angle to %s%s before the function: allowing for "
              "that%s, the RMS error over %s rows is %.3g, not %.3g. Keep the angle in %s.",
              type->title, type == &TYPES[TYPE_F16] ? " (half)" : "",
              count_held(c, type->format, COLUMN_Y) == c->rows->len ? " and for rounding the result"
                                                                    : "",
              number_count(c->rows->len).text, rest, c->rms, c->target.type->title);
        return;
    }
}

static void find_narrow_outputs(Case *c) {
    for (size_t i = 0; i < G_N_ELEMENTS(NARROWER) && c->rows->len >= FEWEST_TYPED; i++) {
        const Type *type = &TYPES[NARROWER[i]];
        if (type->format.width >= c->format.width ||
            count_held(c, type->format, COLUMN_Y) < c->rows->len)
            continue;
        /* Zeros and ones are held by every type, and show nothing. */
        if (2 * count_held(c, (Format){11, 3}, COLUMN_Y) < c->rows->len)
            state(c, "narrow_outputs", json_pack("{ss}", "type", type->name),
                  "All %s outputs looked at are %s values. If the program works in that type, give "
                  "--type %s to count in its ULPs.",
                  number_count(c->rows->len).text, type->title, type->name);
        return;
    }
}

/* The error at small inputs is that of one period, or of the first rows beyond it, and no less than
 * rounding near 1. It grows if most binades from some point on are well above that: one bad row is
 * no trend. */
static void find_growth(Case *c) {
    const Tally *tally = c->assessment->record->tally;
    const double *errors = c->assessment->own_errors;
    const int period = binade_of(c->format, range_period(c->target).hi);
    const int count = binade_count(c->format);
    double base = ldexp(1, -c->format.precision - 1);
    int binade = 0;
    for (uint64_t rows = 0; binade < count && (binade <= period || rows < BASE_ROWS); binade++) {
        base = fmax(base, errors[binade]);
        rows += tally->binades[binade].points;
    }
    const double small = bits_value(c->format, binade_start(c->format, binade));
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

    const uint64_t from = binade_start(c->format, binade);
    const Limit *failed = sweep_record_first_failure(c->assessment->record);
    g_autofree char *breach =
        failed ? g_strdup_printf(" The %s first breaks the bound of %g at x = %s.",
                                 LIMIT_TITLES[failed->kind], failed->value,
                                 number_decimal(c->format, failed->failure.x).text)
               : g_strdup(" A bound such as --max-abs finds the first input that breaks it.");
    state(c, "growth",
          json_pack("{ss so}", "from", number_hex(c->format, from).text, "max_abs",
                    json_error(largest)),
          "The error grows with the magnitude of x: it is within %.3g below %g, over twice that "
          "in the binade from %s, and reaches %.3g.%s",
          base, small, number_decimal(c->format, from).text, largest, breach);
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

static void state_matches(Case *c, const GPtrArray *methods) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < methods->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", ((Method *)methods->pdata[i])->name);
    state(c, "match", json_object(), "On every row, these are bit for bit the results of %s.%s",
          names->str, needs_fast_math(methods) ? " Is " FAST_MATH_FLAG " on?" : "");
}

static void state_digits(Case *c) {
    const Doubt *doubt = &c->assessment->doubt;
    g_autofree char *rest =
        doubt->own_abs > 0
            ? g_strdup_printf("The program's own error is at least %s (%s ULP)",
                              number_error(doubt->own_abs, 3).text,
                              number_error(doubt->own_ulps, 3).text)
            : g_strdup("That covers all the error seen, so none of it need be the program's");
    state(c, "few_digits",
          json_pack("{sI so so so so}", "rows", (json_int_t)doubt->rows, "explains_abs",
                    json_error(doubt->abs), "explains_ulp", json_error(doubt->ulps), "own_abs",
                    json_error(doubt->own_abs), "own_ulp", json_error(doubt->own_ulps)),
          "Too few digits were printed to pin the values in %s rows, so the errors are those of "
          "the text, not of the program. Printing can explain up to %s (%s ULP). %s. Print with "
          "%%.%dg or %%a.",
          number_count(doubt->rows).text, number_error(doubt->abs, 3).text,
          number_error(doubt->ulps, 3).text, rest, printed_full_digits(c->format));
}

json_t *diagnose(const Assessment *assessment, const Matches *matches) {
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    const Target target = assessment->record->tally->target;
    Case c = {assessment, target, target.type->format, rows, 0, json_array()};
    for (guint i = 0; i < assessment->sample->len; i++)
        if (bits_finite(c.format, g_array_index(assessment->sample, Row, i).y))
            g_array_append_val(rows, g_array_index(assessment->sample, Row, i));

    if (assessment->doubt.rows)
        state_digits(&c);
    if (matches && matches->methods->len)
        state_matches(&c, matches->methods);
    if (rows->len < FEWEST_ROWS || assessment->doubt.own_abs == 0)
        return c.list;
    double size;
    c.rms = rms_as(&c, target, false, &size);
    if (find_better_reading(&c))
        return c.list;
    find_rounded_angle(&c);
    find_narrow_outputs(&c);
    find_growth(&c);
    return c.list;
}
