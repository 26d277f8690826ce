#include "harness/jobs/choose/compose/words.h"

#include "harness/jobs/choose/compose/code.h"

static int degree_of(const Polynomial *polynomial) {
    return 2 * (polynomial->terms - 1) + polynomial->odd;
}

/* The words for a stage whose type is wider or narrower than the result's; else none. */
static const char *if_other_type(const Recipe *recipe, const Type *stage, const char *wide,
                                 const char *narrow) {
    return format_is_wide(stage->format) == format_is_wide(recipe->target.type->format) ? ""
           : format_is_wide(stage->format)                                              ? wide
                                                                                        : narrow;
}

static void append_core(GString *name, const Recipe *recipe) {
    const Polynomial *polynomials = recipe->polynomials;
    if (recipe->call)
        g_string_append(name, recipe->call->name);
    else if (recipe->core == CORE_HARDWARE)
        g_string_append_printf(name, "%s__%sf", recipe->step ? "" : "direct+",
                               recipe->pair ? "sincos" : recipe->target.fn->name);
    else if (recipe->entries)
        g_string_append(name, recipe->core == CORE_LINEAR ? "linear-table" : "nearest-table");
    else
        g_string_append_printf(name, "degree-%d", degree_of(polynomials));
    if (polynomials[1].terms)
        g_string_append_printf(name, "-%d", degree_of(&polynomials[1]));
    if (polynomials->lead == LEAD_SPLIT ||
        (polynomials->lead == LEAD_ONE && !polynomials->relative))
        g_string_append(name, "-lead");
    if (!recipe->call)
        g_string_append(name, if_other_type(recipe, recipe->computing, "-f64", "-f32"));
    else if (recipe->computing != recipe->target.type)
        g_string_append_printf(name, "+to-%s", recipe->target.type->name);
}

char *recipe_name(const Recipe *recipe) {
    GString *name = g_string_new(NULL);
    if (recipe->step)
        g_string_printf(name, "%s-%s%s%s%s+", stride_title(recipe->step),
                        recipe->far     ? "far"
                        : recipe->exact ? "exact"
                                        : text_printf("%d", recipe->parts).text,
                        recipe->split ? "-hilo" : "", recipe->shifted ? "-shifted" : "",
                        if_other_type(recipe, recipe->reducing, "-f64", "-f32"));
    g_strdelimit(name->str, " ", '-');
    append_core(name, recipe);
    g_string_append_printf(name, "%s%s%s", recipe->named_count ? "+named" : "",
                           recipe->clamped ? "+clamp" : "", recipe->signed_zeros ? "+zeros" : "");
    return g_string_free(name, FALSE);
}

const char *recipe_family(const Recipe *recipe) {
    return recipe->call                      ? recipe->call->family
           : recipe->core == CORE_POLYNOMIAL ? FAMILY_POLYNOMIALS
           : recipe->core == CORE_HARDWARE   ? FAMILY_HARDWARE
                                             : FAMILY_TABLES;
}

char *recipe_summary(const Recipe *recipe) {
    const Polynomial *polynomials = recipe->polynomials;
    GString *text = g_string_new("It ");
    if (recipe->step)
        g_string_append_printf(text, "takes off whole %s%s%s, and then ",
                               stride_title(recipe->step), recipe->exact ? " exactly" : "",
                               if_other_type(recipe, recipe->reducing, " in double", " in float"));
    if (recipe->call)
        g_string_append_printf(text, "is %s, from sinescope's catalogue", recipe->call->name);
    else if (recipe->core == CORE_HARDWARE)
        g_string_append(text, "uses the special function unit");
    else if (recipe->entries)
        g_string_append_printf(text, "%s a table of %d entries",
                               recipe->core == CORE_LINEAR ? "interpolates in"
                                                           : "reads the nearest entry in",
                               recipe->entries);
    else if (polynomials[1].terms)
        g_string_append_printf(text, "uses polynomials of degree %d and %d", degree_of(polynomials),
                               degree_of(&polynomials[1]));
    else if (polynomials->terms > 1)
        g_string_append_printf(text, "uses a polynomial of degree %d", degree_of(polynomials));
    else
        g_string_append(text, "needs only the first term of the series");
    g_string_append_printf(text, "%s.",
                           if_other_type(recipe, recipe->computing, ", in double", ", in float"));
    if (recipe->far)
        g_string_append_printf(text, " An |x| over %.6g takes a slower path%s.", near_limit(recipe),
                               polynomials[2].terms > polynomials[0].terms ? ", with a term more"
                                                                           : "");
    g_autofree char *code = recipe_code(recipe, "f", false);
    if (!format_is_wide(recipe->target.type->format) && text_matches(code, "(?m)^ [^/\n]*double"))
        g_string_append(text, " Doubles are far slower on cards such as the T4 and GeForce: choose "
                              "again on one of those.");
    return g_string_free(text, FALSE);
}
