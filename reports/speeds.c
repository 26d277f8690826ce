#include "reports/speeds.h"

const char *card_name(const ReportRun *run) {
    const char *name = run->results->environment.gpu;
    const GPtrArray *costs = run->results->costs;
    if (costs->len && ((const CostRecord *)costs->pdata[0])->estimated_for)
        return "card of an estimate";
    return name ? name : "unnamed card";
}

double cost_median(const Cost *cost, Bottleneck bound, Pattern pattern) {
    return cost->record->rates[bound][pattern].median;
}

double cost_typical(const Cost *cost) {
    return cost ? cost_median(cost, BOUND_ARITHMETIC, PATTERN_RANDOM) : 0;
}

const Cost *cost_named(const Dataset *dataset, const char *name) {
    FOR_EACH(const Cost, cost, dataset->costs)
        if (!cost->other_card && method_is_listed_as(cost->record->method, name))
            return cost;
    return NULL;
}

const Cost *cost_of(const Dataset *dataset, const Entry *entry) {
    const Cost *found = NULL;
    FOR_EACH(const Cost, cost, dataset->costs)
        if (same_method(cost->record->method, entry->method) &&
            (!found || cost->other_card < found->other_card))
            found = cost;
    return found;
}

static int fastest_first(const void *a, const void *b) {
    const double left = ((const Point *)a)->rate, right = ((const Point *)b)->rate;
    return (left < right) - (left > right);
}

/* A sine of half turns has less to do than one of radians, so it is no rival. */
static bool beats(const Point *a, const Point *b) {
    return a->ranked && a->unit == b->unit && a->rate >= b->rate && a->error <= b->error &&
           (a->rate > b->rate || a->error < b->error);
}

GArray *speed_points(const Dataset *dataset) {
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));
    FOR_EACH(const Cost, cost, dataset->costs) {
        const Entry *entry = cost->entry;
        if (!entry || !(cost_typical(cost) > 0) || !(entry->shortlisted || cost->own) ||
            cost != cost_of(dataset, entry))
            continue;
        const Point point = {.cost = cost,
                             .unit = entry->method->target.unit,
                             .rate = cost_typical(cost),
                             .error = entry->best->near->max_abs,
                             .ranked = entry->paired && !cost->other_card};
        g_array_append_val(points, point);
    }
    g_array_sort(points, fastest_first);
    FOR_EACH_VALUE(Point, point, points) {
        point->front = point->ranked;
        FOR_EACH_VALUE(const Point, other, points)
            point->front &= !beats(other, point);
    }
    return points;
}
