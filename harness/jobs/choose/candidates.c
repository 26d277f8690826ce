/* The methods that could answer a question, in order of speed. */
#include "harness/jobs/choose/choice.h"

#include "harness/compile/catalogue.h"
#include "harness/jobs/cost/estimate.h"
#include "harness/results/recorded.h"
#include "harness/support/order.h"

void candidate_free(Candidate *candidate) {
    method_free(candidate->method);
    g_free(candidate->recipe);
    g_free(candidate);
}

static Method *in_question(Method *method, const Question *question) {
    method->target = question->meant->target;
    method->period = g_strdup(question->meant->period);
    method->frequency = question->meant->frequency;
    method->documented.kind = DOCUMENTED_NONE;
    return method;
}

Method *composed_method(const Question *question, const char *code, const char *expression) {
    Method *method = in_question(method_new(expression), question);
    method->native_unit = method->target.unit;
    method->source = g_strdup(code);
    return method;
}

void candidate_compose(Candidate *candidate, const Question *question) {
    const Text name = chosen_name(question->meant->target);
    g_autofree char *code = recipe_code(candidate->recipe, name.text);
    method_free(candidate->method);
    candidate->method = composed_method(question, code, text_printf("%s(x)", name.text).text);
    g_free(candidate->method->name);
    candidate->method->name = recipe_name(candidate->recipe);
}

static void add(Choice *choice, Candidate candidate) {
    g_ptr_array_add(choice->candidates, g_memdup2(&candidate, sizeof candidate));
}

/* Code that has not been timed on the recording's card is estimated. Takes the method. */
static bool add_written(Choice *choice, Method *method, const Device *device,
                        const Results *recorded, const Question *question, GError **error) {
    const bool own = method_is_users(method);
    const double rate = own ? 0 : recorded_rate(recorded, method->name, question->pattern);
    add(choice, (Candidate){method, .own = own, rate, RATE_RECORDED});
    Candidate *candidate = choice->candidates->pdata[choice->candidates->len - 1];
    if (rate > 0)
        return true;
    g_autoptr(CostRecord) cost = estimate_cost(device, recorded, method, error);
    candidate->source = RATE_ESTIMATED;
    candidate->rate = cost ? cost->rates[BOUND_ARITHMETIC][question->pattern].median : 0;
    return cost != NULL;
}

/* The catalogue's tables need their host, so composed ones take their place. */
static bool add_listed(Choice *choice, const Device *device, const Results *recorded,
                       const Question *question, GError **error) {
    const Target target = question->meant->target;
    FOR_EACH(const Method, entry, catalogue())
        if (entry->offered && !entry->table && entry->target.type == target.type &&
            entry->target.fn == target.fn && question_admits(question, entry->family) &&
            !add_written(choice, in_question(method_copy(entry), question), device, recorded,
                         question, error))
            return false;
    return !question->own ||
           add_written(choice, method_copy(question->own), device, recorded, question, error);
}

/* All that runs for an ordinary angle, as a function of its own. */
static void append_for_counting(GString *source, Recipe recipe, unsigned number) {
    recipe.guarded = false;
    recipe.entries = MIN(recipe.entries, 8);
    g_autofree char *code = recipe_code(&recipe, text_printf("f%u", number).text);
    g_string_append_printf(
        source, "%sextern \"C\" __device__ %s counted%u(%s x) { return f%u(x); }\n", code,
        recipe.target.type->cuda_name, number, recipe.target.input->cuda_name, number);
}

/* A guard adds a comparison and a branch. A table that the threads of a warp read at different
 * places is taken to be as slow as the catalogue's, whose conflicts the estimate leaves out. */
static double estimate_recipe(const Recipe *recipe, const PtxFunction *function,
                              const Results *recorded, Pattern pattern) {
    const double rate = estimate_straight(recorded, function, recipe->guarded, pattern);
    if (!recipe->entries || recipe->in_constant)
        return rate;
    return fmin(rate, recorded_rate(recorded,
                                    recipe->core == CORE_LINEAR ? "lut-linear-global"
                                                                : "lut-nearest-global",
                                    pattern == PATTERN_LARGE ? PATTERN_RANDOM : pattern));
}

static bool add_composed(Choice *choice, const Device *device, const Results *recorded,
                         const Question *question, GError **error) {
    const Target target = question->meant->target;
    g_autoptr(GArray) recipes = recipes_for(question, &choice->left_out);
    g_autoptr(GString) source =
        g_string_new(MIN(target.type->format.width, target.input->format.width) == 16
                         ? "#include \"kernels/wrap/halves.cuh\"\n"
                         : "");
    FOR_EACH_VALUE(const Recipe, recipe, recipes)
        append_for_counting(source, *recipe, recipe_index);
    if (!recipes->len)
        return true;
    g_autofree char *text =
        nvcc_ptx(device->nvcc, &(Compilation){source->str, .arch = device->arch}, error);
    g_autoptr(PtxModule) ptx = text ? ptx_parse(text, error) : NULL;
    if (!ptx)
        return false;
    FOR_EACH_VALUE(const Recipe, recipe, recipes) {
        const PtxFunction *function =
            ptx_function(ptx, text_printf("counted%u", recipe_index).text);
        Candidate candidate = {.recipe = g_memdup2(recipe, sizeof *recipe),
                               .rate =
                                   estimate_recipe(recipe, function, recorded, question->pattern)};
        candidate_compose(&candidate, question);
        add(choice, candidate);
    }
    return true;
}

static int faster_first(const void *a, const void *b) {
    const Candidate *left = *(Candidate *const *)a;
    const Candidate *right = *(Candidate *const *)b;
    const int by_rate = order_doubles(&right->rate, &left->rate);
    if (by_rate || !left->recipe || !right->recipe)
        return by_rate;
    return left->recipe->entries - right->recipe->entries;
}

/* It is stable, so of two that are as fast the catalogue's comes first. */
void candidates_sort(GPtrArray *candidates) {
    g_ptr_array_sort(candidates, faster_first);
}

static bool check_family(const Question *question, GError **error) {
    g_autoptr(GString) names = g_string_new(FAMILY_POLYNOMIALS);
    bool known = question_admits(question, FAMILY_POLYNOMIALS);
    FOR_EACH(const Method, entry, catalogue()) {
        known |= entry->offered && question_admits(question, entry->family);
        if (entry->offered && !strstr(names->str, entry->family))
            list_printf(names, "%s", entry->family);
    }
    return known || fail(error, ERROR_INPUT, "--family is one of %s; not '%s'", names->str,
                         question->family);
}

bool candidates_list(Choice *choice, const Device *device, const Question *question,
                     GError **error) {
    g_autoptr(Results) recorded = check_family(question, error) ? recorded_results(error) : NULL;
    if (!recorded || !add_listed(choice, device, recorded, question, error) ||
        !add_composed(choice, device, recorded, question, error))
        return false;
    choice->recorded = !device->can_time;
    choice->card = g_strdup(choice->recorded ? recorded->environment.gpu : device->model);
    candidates_sort(choice->candidates);
    return true;
}
