/* The methods that could answer a question, in order of speed. */
#include "harness/jobs/choose/choice.h"

#include "harness/compile/catalogue.h"
#include "harness/device/expression.h"
#include "harness/jobs/cost/timing.h"
#include "harness/results/recorded.h"
#include "harness/support/order.h"

/* The tightest absolute bound; 0 if the budget is in ULPs alone, which no table can keep. */
static double absolute_budget(const GArray *limits) {
    FOR_EACH_VALUE(const Limit, limit, limits)
        if (limit->kind == LIMIT_ABS)
            return limit->value;
    return 0;
}

/* The smallest table whose closed-form bound keeps the budget, or else the largest that fits. To
 * that bound come the roundings: of the entries and the result, and of the angle each time that it
 * is multiplied, into degrees and into steps. The default size has steps of whole degrees, so it is
 * spared the second. */
static int table_size_for(const Method *method, const Question *question) {
    const Format format = question->target.input->format;
    const Range range = question->sweep.range;
    const double radians =
        fmax(fabs(bits_value(format, range.lo)), fabs(bits_value(format, range.hi))) *
        (2 * G_PI / unit_turn(question->target.unit));
    const double per_product = 0x1p-23 * radians;
    const double room = absolute_budget(question->sweep.limits) - 0x1p-23 -
                        (question->target.unit != method->native_unit ? per_product : 0);
    for (int size = 4; size < method->table_limit; size++)
        if (method_table_bound(method, size) + (size == DEFAULT_TABLE_SIZE ? 0 : per_product) <=
            room)
            return size;
    return method->table_limit;
}

static GPtrArray *fitting_methods(const Question *question) {
    GPtrArray *methods = g_ptr_array_new_with_free_func((GDestroyNotify)method_free);
    FOR_EACH(const Method, entry, catalogue()) {
        if (!entry->offered || entry->target.type != question->target.type ||
            (entry->target.fn != question->target.fn && !entry->table))
            continue;
        Method *method = method_copy(entry);
        method->target = question->target;
        method->documented.kind = DOCUMENTED_NONE;
        if (method->table)
            method->table_size = table_size_for(method, question);
        g_ptr_array_add(methods, method);
    }
    return methods;
}

static bool recorded_rate(const Results *recorded, const Method *method, Pattern pattern,
                          Rate *rate, GError **error) {
    FOR_EACH(const CostRecord, cost, recorded->costs) {
        if (g_str_equal(cost->method->name, method->name)) {
            *rate = cost->rates[BOUND_ARITHMETIC][pattern];
            return true;
        }
    }
    return fail(error, ERROR_MACHINE, "the recording has no cost for %s; choose on a GPU",
                method->name);
}

static int faster_first(const void *a, const void *b) {
    return order_doubles(&((const Candidate *)b)->rate, &((const Candidate *)a)->rate);
}

bool candidates_rank(Choice *choice, const Device *device, const Question *question,
                     GError **error) {
    g_autoptr(GPtrArray) methods = fitting_methods(question);
    choice->recorded = !cost_possible(device, NULL);
    g_autoptr(Results) recorded = choice->recorded ? recorded_results(error) : NULL;
    if (choice->recorded && !recorded)
        return false;
    if (!recorded)
        cost_prepare_all(device, methods);
    choice->card = g_strdup(recorded ? recorded->environment.gpu : device->model);

    FOR_EACH(const Method, method, methods) {
        Rate rate;
        if (recorded ? !recorded_rate(recorded, method, question->pattern, &rate, error)
                     : !cost_rate(device, method, question->pattern, &rate, error))
            return false;
        const Candidate candidate = {.method = method_copy(method), .rate = rate.median};
        g_array_append_val(choice->candidates, candidate);
    }
    g_array_sort(choice->candidates, faster_first);
    return true;
}
