#include "harness/results/bound.h"

#include "harness/results/record_json.h"

enum { LIST_LIMIT = 1024 };

static const char *const KEYS[MEASURE_COUNT] = {"max_ulp", "max_abs", "max_rel"};

static void term_clear(void *term) {
    g_free(((BoundTerm *)term)->cause);
}

Bound *bound_new(Format input, Range range) {
    Bound *bound = g_new0(Bound, 1);
    bound->range = range;
    bound->max_distance = INFINITY;
    for (Measure measure = 0; measure < MEASURE_REL; measure++)
        bound->binades[measure] = g_new0(double, binade_count(input));
    bound->terms = g_array_new(FALSE, FALSE, sizeof(BoundTerm));
    g_array_set_clear_func(bound->terms, term_clear);
    return bound;
}

void bound_free(Bound *bound) {
    if (!bound)
        return;
    for (Measure measure = 0; measure < MEASURE_REL; measure++)
        g_free(bound->binades[measure]);
    g_strfreev(bound->assumes);
    g_free(bound->peak);
    g_array_unref(bound->terms);
    g_free(bound);
}

double bound_over(const Bound *bound, const Tally *tally, Measure measure) {
    return bound && range_equal(bound->range, tally->range) ? bound->maxima[measure] : INFINITY;
}

double bound_distance_over(const Bound *bound, const Tally *tally) {
    return bound && range_equal(bound->range, tally->range) ? bound->max_distance : INFINITY;
}

static json_t *figure_json(double figure) {
    return isfinite(figure) ? json_real(figure) : json_null();
}

static double read_figure(Field field) {
    return field.json ? field_amount(field) : INFINITY;
}

static json_t *column_json(const double *figures, const Tally *tally) {
    json_t *column = json_array();
    double greatest = 0;
    for (int binade = binade_count(tally->target.input->format); binade-- > 0;) {
        greatest = fmax(greatest, figures[binade]);
        if (tally->binades[binade].points) {
            json_array_insert_new(column, 0, figure_json(greatest));
            greatest = 0;
        }
    }
    return column;
}

json_t *bound_to_json(const Bound *bound, const Tally *tally) {
    json_t *json = json_object();
    json_t *binades = json_object();
    json_t *assumes = bound->assumes ? json_texts(bound->assumes) : json_array();
    json_t *terms = json_array();
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        json_object_set_new(json, KEYS[measure], figure_json(bound->maxima[measure]));
    json_object_set_new(json, "stopped_early", json_boolean(bound->stopped_early));
    json_object_set_new(json, "max_ulp_distance", figure_json(bound->max_distance));
    for (Measure measure = 0; measure < MEASURE_REL; measure++)
        json_object_set_new(binades, KEYS[measure], column_json(bound->binades[measure], tally));
    FOR_EACH_VALUE(const BoundTerm, term, bound->terms)
        json_array_append_new(terms, json_pack("{so so}", "cause", json_text_or_null(term->cause),
                                               "ulp", json_error(term->ulps)));
    json_object_update_new(json,
                           json_pack("{so so so so so}", "range",
                                     range_json(tally->target.input->format, bound->range),
                                     "assumes", assumes, "peak", json_text_or_null(bound->peak),
                                     "terms", terms, "binades", binades));
    return json;
}

Bound *bound_from_json(Field field, const Tally *tally) {
    if (!field.json)
        return NULL;
    const Type *input = tally->target.input;
    Bound *bound = bound_new(input->format, range_from_json(field_required(field, "range"), input));
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        bound->maxima[measure] = read_figure(field_optional(field, KEYS[measure]));
    bound->max_distance = read_figure(field_optional(field, "max_ulp_distance"));
    for (Measure measure = 0; measure < MEASURE_REL; measure++) {
        const Field column = field_required(field_required(field, "binades"), KEYS[measure]);
        size_t next = 0;
        for (int binade = 0; binade < binade_count(input->format); binade++)
            if (tally->binades[binade].points)
                bound->binades[measure][binade] = read_figure(field_optional_item(column, next++));
        field_length(column, next, next);
    }
    bound->stopped_early = field_flag(field_optional(field, "stopped_early"));
    bound->assumes = field_texts(field_required(field, "assumes"), LIST_LIMIT);
    bound->peak = field_copy(field_optional(field, "peak"), NULL);
    const Field terms = field_optional(field, "terms");
    for (size_t i = 0; i < field_length(terms, 0, LIST_LIMIT); i++) {
        const Field row = field_item(terms, i);
        const BoundTerm term = {field_copy(field_required(row, "cause"), NULL),
                                field_error(field_required(row, "ulp"))};
        g_array_append_val(bound->terms, term);
    }
    return bound;
}
