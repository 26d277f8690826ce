/* Lists the recipes that are worth trying. The bounds here only rule out what cannot do; sweeps
 * decide the rest. */
#include "harness/jobs/choose/recipe.h"

#include "reference/exact.h"

/* The hardware's error is this at the least, over any stretch of angles. */
static const double HARDWARE_ERROR = 1e-7;

/* Entries that a header can decently hold, and that one may if a table is what was asked for. */
enum { MOST_ENTRIES = 2048, MOST_ENTRIES_ASKED = 16384 };

typedef struct {
    const Question *question;
    Target target;
    double radians;     /* for each unit of x */
    double lo, hi;      /* the range */
    double least, most; /* of |x| */
    double allowed;     /* the most error that the budget can allow, where the result is near 1 */
    bool relative;      /* it allows less where the result is less */
    GArray *recipes;
} Planner;

double most_steps(const Type *type) {
    return ldexp(1, type->format.precision - 2);
}

static void read_budget(Planner *planner) {
    const double ulp = ldexp(1, 1 - planner->target.type->format.precision);
    planner->allowed = 1;
    FOR_EACH_VALUE(const Limit, limit, planner->question->sweep.limits) {
        const double allowed = limit->kind == LIMIT_ULP            ? limit->value * ulp
                               : limit->kind == LIMIT_ULP_DISTANCE ? (limit->value + 0.5) * ulp
                                                                   : limit->value + limit->rtol;
        planner->allowed = fmin(planner->allowed, allowed);
        planner->relative |= limit->kind != LIMIT_ABS &&
                             (limit->kind != LIMIT_CLOSE || limit->value < limit->rtol / 16);
    }
}

static void add(Planner *planner, Recipe recipe) {
    if (question_admits(planner->question, recipe_family(&recipe)))
        g_array_append_val(planner->recipes, recipe);
}

/* Near enough the error of the best polynomial: the next term of Chebyshev's series. */
static double fit_error(const Planner *planner, const Polynomial *polynomial) {
    const double reach = polynomial->to * planner->radians;
    const int power = 2 * polynomial->terms + polynomial->odd;
    const double error = 2 * pow(reach / 2, power) / tgamma(power + 1);
    return polynomial->relative && polynomial->odd ? error * power / reach : error;
}

/* The one with the fewest terms that might keep the budget, and `spare` more. */
static Polynomial polynomial_for(const Planner *planner, const Recipe *recipe, bool odd,
                                 bool split_lead, double from, double to, int spare) {
    Polynomial polynomial = {recipe->computing, odd, planner->relative, .terms = 1, from, to};
    if (!odd || planner->target.unit == &UNITS[UNIT_RAD])
        polynomial.lead = planner->relative || split_lead ? LEAD_ONE : LEAD_FITTED;
    else
        polynomial.lead = split_lead ? LEAD_SPLIT : LEAD_FITTED;
    while (polynomial.terms < MOST_TERMS - spare &&
           fit_error(planner, &polynomial) > 2 * planner->allowed)
        polynomial.terms++;
    polynomial.terms += spare;
    return polynomial;
}

/* Whether the budget is within a few dozen roundings of this type. */
static bool is_tight(const Planner *planner, const Type *type, double roundings) {
    return planner->allowed < ldexp(roundings, -type->format.precision);
}

/* With |r| from `from` to `to`: at the least degree, and at more while the fit is not negligible.
 */
static void add_polynomials(Planner *planner, Recipe recipe, double from, double to) {
    const bool both = recipe.step == STEP_QUARTER;
    const bool odd = both || planner->target.fn->odd || recipe.shifted;
    const bool may_split = is_tight(planner, recipe.computing, 8) &&
                           (!planner->relative || planner->target.unit != &UNITS[UNIT_RAD]);
    recipe.core = CORE_POLYNOMIAL;
    for (int split_lead = recipe.split; split_lead <= (may_split || recipe.split); split_lead++) {
        for (int spare = 0; spare < (both ? 4 : 3); spare++) {
            const int own = both ? spare / 2 : spare;
            const Polynomial fewer =
                polynomial_for(planner, &recipe, odd, split_lead, from, to, own - 1);
            const Polynomial fewer_even =
                polynomial_for(planner, &recipe, false, split_lead, from, to, 0);
            if ((own && fit_error(planner, &fewer) < planner->allowed / 16) ||
                (both && spare % 2 && fit_error(planner, &fewer_even) < planner->allowed / 16))
                continue;
            recipe.polynomials[0] =
                polynomial_for(planner, &recipe, odd, split_lead, from, to, own);
            if (both)
                recipe.polynomials[1] =
                    polynomial_for(planner, &recipe, false, split_lead, from, to, spare % 2);
            if (recipe.polynomials[0].terms > 1 || !split_lead)
                add(planner, recipe);
        }
    }
}

/* With r from `lo` to `hi`. What the roundings take of the budget shows only in a sweep, so there
 * are several sizes. `lost` is the reduction's error. */
static void add_tables(Planner *planner, Recipe recipe, double lo, double hi, double lost) {
    static const double ROUNDINGS[] = {3e-8, 4.5e-8, 6e-8, 1.3e-7, 4e-7};
    const int most = planner->question->family ? MOST_ENTRIES_ASKED : MOST_ENTRIES;
    recipe.in_constant = planner->question->pattern == PATTERN_EQUAL;
    for (recipe.core = CORE_NEAREST; recipe.core <= CORE_LINEAR; recipe.core++) {
        recipe.entries = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(ROUNDINGS); i++) {
            const Format format = planner->target.type->format;
            const double room =
                planner->allowed - lost - fmax(ROUNDINGS[i], ldexp(1, -1 - format.precision));
            const double step =
                recipe.core == CORE_NEAREST ? 2 * room : sqrt(8 * room / CHORD_LIFT);
            const float per_unit = nextafterf((float)(planner->radians / step), INFINITY);
            const double first = floor(lo * per_unit);
            const double entries = floor(hi * per_unit) + 2 - first;
            if (!(room > 0 && entries <= most &&
                  fabs(first) + entries < most_steps(recipe.computing)))
                continue;
            if (entries == recipe.entries)
                g_array_set_size(planner->recipes, planner->recipes->len - 1);
            recipe.per_unit = per_unit;
            recipe.first = (int)first;
            recipe.entries = (int)entries;
            add(planner, recipe);
        }
    }
}

/* The cores that take any r from `lo` to `hi`, with no sign to mend. */
static void add_whole_cores(Planner *planner, Recipe recipe, double lo, double hi, double lost) {
    if (recipe.computing != &TYPES[TYPE_F32] || planner->allowed < HARDWARE_ERROR)
        return;
    const Target target = planner->target;
    recipe.core = CORE_HARDWARE;
    const bool listed = !recipe.step && target.type == &TYPES[TYPE_F32] &&
                        target.input == target.type && !target.unit->other;
    if (!listed && fmax(-lo, hi) * planner->radians * 0x1p-25 < planner->allowed)
        add(planner, recipe);
    if (!planner->relative && question_admits(planner->question, FAMILY_TABLES) &&
        (recipe.step || (hi - lo) * planner->radians < 4 * G_PI))
        add_tables(planner, recipe, lo, hi, lost);
}

static void add_unreduced(Planner *planner, Recipe recipe) {
    add_whole_cores(planner, recipe, planner->lo, planner->hi, 0);
    const double first_zero = planner->target.fn->odd ? G_PI : G_PI / 2;
    const double to = fmax(planner->most, 0x1p-100);
    if (to * planner->radians < (planner->relative ? 0.97 * first_zero : 2 * G_PI))
        add_polynomials(planner, recipe, fmin(planner->least, to / 2), to);
}

/* Sets the parts of the step's length, and gives what they leave of it. */
static double cut_step(Recipe *recipe) {
    const Format format = recipe->reducing->format;
    MPFR_DECL_INIT(rest, 256);
    exact_turn(rest, recipe->target.unit);
    mpfr_div_ui(rest, rest, recipe->step, MPFR_RNDN);
    for (int i = 0; i < recipe->parts; i++) {
        recipe->part[i] = bits_value(format, exact_round(format, rest, MPFR_RNDN));
        mpfr_sub_d(rest, rest, recipe->part[i], MPFR_RNDN);
    }
    recipe->exact = recipe->parts == 1 && mpfr_zero_p(rest);
    return fabs(mpfr_get_d(rest, MPFR_RNDN));
}

static void add_cores(Planner *planner, Recipe recipe, double reach, double lost) {
    if (recipe.step == STEP_TURN) {
        add_whole_cores(planner, recipe, -reach, reach, lost + (recipe.exact ? 0 : 1.2e-7));
        return;
    }
    const bool cosine = recipe.step == STEP_HALF && !planner->target.fn->odd;
    if (!cosine || !planner->relative)
        add_polynomials(planner, recipe, 0, reach);
    recipe.shifted = cosine;
    if (cosine && (planner->relative || is_tight(planner, recipe.computing, 8)))
        add_polynomials(planner, recipe, 0, reach);
    recipe.split =
        recipe.step == STEP_QUARTER && recipe.parts > 1 && recipe.reducing == recipe.computing &&
        planner->target.unit == &UNITS[UNIT_RAD] && is_tight(planner, recipe.computing, 4);
    if (recipe.split)
        add_polynomials(planner, recipe, 0, reach);
}

/* From as few parts as might do to as many as could matter. Under a relative budget that is all,
 * since x can lie very close to a zero. */
static void add_reduced(Planner *planner, Recipe recipe) {
    const double length = unit_turn(planner->target.unit) / recipe.step;
    const double counted = most_steps(recipe.reducing);
    const double steps = fmin(planner->most / length + 1, counted);
    recipe.guarded = steps == counted;
    /* The quotient's factor is rounded, so the nearest step is missed by a little. */
    const double reach = length * (0.5 + 0x1p-12 + (recipe.guarded ? 0x1p-9 : steps / counted / 2));
    for (recipe.parts = 1; recipe.parts <= MOST_PARTS; recipe.parts++) {
        const double lost = cut_step(&recipe) * steps * planner->radians;
        if (lost < planner->allowed && (recipe.exact || !recipe.guarded))
            add_cores(planner, recipe, reach, lost);
        if (lost <= planner->allowed * (planner->relative
                                            ? ldexp(1, -8 - planner->target.input->format.precision)
                                            : 1.0 / 16))
            break;
    }
}

static void add_recipes(Planner *planner, const Type *reducing, const Type *computing) {
    Recipe recipe = {planner->target, reducing, .computing = computing};
    if (planner->allowed < ldexp(1, -2 - computing->format.precision))
        return;
    if (reducing == computing)
        add_unreduced(planner, recipe);
    for (recipe.step = STEP_TURN; recipe.step <= STEP_QUARTER; recipe.step *= 2)
        if (planner->most * planner->radians > G_PI / recipe.step &&
            (recipe.step != STEP_QUARTER || is_tight(planner, computing, 16)))
            add_reduced(planner, recipe);
}

static bool same_fit(const Polynomial *a, const Polynomial *b) {
    return a->type == b->type && a->odd == b->odd && a->lead == b->lead && a->terms == b->terms &&
           a->from == b->from && a->to == b->to;
}

typedef struct {
    const Unit *unit;
    GArray *distinct; /* of Polynomial */
    GError *failure;
} Fits;

static bool fit_one(size_t index, void *data, G_GNUC_UNUSED GError **error) {
    Fits *fits = data;
    g_autoptr(GError) cause = NULL;
    polynomial_fit(&g_array_index(fits->distinct, Polynomial, index), fits->unit, &cause);
#pragma omp critical(fit_one)
    fits->failure = fits->failure ? fits->failure : g_steal_pointer(&cause);
    return true;
}

static const Polynomial *find_fit(GArray *distinct, const Polynomial *wanted) {
    FOR_EACH_VALUE(const Polynomial, known, distinct)
        if (same_fit(known, wanted))
            return known;
    g_array_append_vals(distinct, wanted, 1);
    return wanted;
}

/* Gives the recipes whose polynomials came out well enough. Many share theirs. */
static GArray *fit_all(const Planner *planner, char **left_out) {
    g_autoptr(GArray) distinct = g_array_new(FALSE, FALSE, sizeof(Polynomial));
    FOR_EACH_VALUE(const Recipe, recipe, planner->recipes)
        for (int i = 0; i < 2 && recipe->polynomials[i].terms; i++)
            find_fit(distinct, &recipe->polynomials[i]);
    Fits fits = {planner->target.unit, distinct, NULL};
    parallel_for(distinct->len,
                 (Loop){fit_one, &fits, planner->question->sweep.progress, "fitting"}, NULL);
    g_autoptr(GError) failure = fits.failure;
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(Recipe));
    g_autoptr(GString) names = g_string_new(NULL);
    FOR_EACH_VALUE(Recipe, recipe, planner->recipes) {
        double worst = 0;
        for (int i = 0; i < 2 && recipe->polynomials[i].terms; i++) {
            recipe->polynomials[i] = *find_fit(distinct, &recipe->polynomials[i]);
            worst = fmax(worst, recipe->polynomials[i].error);
        }
        g_autofree char *name = recipe_name(recipe);
        if (worst <= planner->allowed)
            g_array_append_vals(kept, recipe, 1);
        else if (failure && isinf(worst))
            list_printf(names, "%s", name);
    }
    *left_out = failure ? g_strdup_printf("%s. So the fitted polynomials were left out: %s",
                                          failure->message, names->str)
                        : NULL;
    return kept;
}

GArray *recipes_for(const Question *question, char **left_out) {
    const Target target = question->meant->target;
    const Type *single = &TYPES[TYPE_F32];
    const Type *wide = &TYPES[TYPE_F64];
    const double lo = bits_value(target.input->format, question->sweep.range.lo);
    const double hi = bits_value(target.input->format, question->sweep.range.hi);
    g_autoptr(GArray) recipes = g_array_new(FALSE, FALSE, sizeof(Recipe));
    Planner planner = {question,
                       target,
                       2 * G_PI / unit_turn(target.unit),
                       lo,
                       hi,
                       fmax(0, fmax(lo, -hi)),
                       fmax(-lo, hi),
                       .recipes = recipes};
    read_budget(&planner);

    /* Doubles are for an x that a float would round, for many steps, and for the last bit. */
    const bool rounds = target.input->format.precision > single->format.precision &&
                        (!format_is_integer(target.input->format) || planner.most > 0x1p24);
    const bool far = planner.most * planner.radians > 0x1p16;
    if (!rounds ||
        (planner.most < FLT_MAX && planner.most * planner.radians * 0x1p-25 < planner.allowed))
        add_recipes(&planner, single, single);
    if (rounds || far)
        add_recipes(&planner, wide, single);
    if (is_tight(&planner, single, 4) || (target.type == wide && planner.relative))
        add_recipes(&planner, wide, wide);
    return fit_all(&planner, left_out);
}
