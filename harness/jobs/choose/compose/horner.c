#include "harness/jobs/choose/compose/horner.h"

/* The place of a coefficient among those that are nudged, the weightiest first; or -1. */
static int nudge_place(const Recipe *recipe, int which, int term) {
    const int count = recipe->polynomials[1].terms ? 2 : 1;
    const Polynomial *polynomial = &recipe->polynomials[which];
    const int fitted = term - (polynomial->lead == LEAD_ONE);
    const int place = fitted * count + which % 2;
    return fitted >= 0 && !polynomial_term_is_short(polynomial, term) && place < NUDGED_COEFFICIENTS
               ? place
               : -1;
}

/* A power of two that moves the result by about 1/16 ULP at most, or else the coefficient's last
 * bit. */
static double nudge_step(const Polynomial *polynomial, int term) {
    const int precision = polynomial->type->format.precision;
    const int wanted = ilogb(pow(polynomial->to, -2 * term) * polynomial->head) - precision - 4;
    return ldexp(1, MAX(wanted, ilogb(polynomial->coefficients[term]) + 1 - precision));
}

int recipe_nudge_count(const Recipe *recipe) {
    int count = 0;
    for (int which = 0; which < 2; which++)
        for (int term = 0; term < recipe->polynomials[which].terms; term++)
            count = MAX(count, nudge_place(recipe, which, term) + 1);
    return count;
}

void recipe_nudge(Recipe *recipe, int nudges) {
    for (int which = 0; which < MOST_POLYNOMIALS; which++) {
        Polynomial *polynomial = &recipe->polynomials[which];
        for (int term = 0; term < polynomial->terms; term++) {
            const int place = nudge_place(recipe, which, term);
            if (place >= 0)
                polynomial->coefficients[term] +=
                    ((nudges >> 4 * place & 15) - 8) * nudge_step(polynomial, term);
        }
    }
}

static char *coefficient(const Writer *writer, int which, int term) {
    const Polynomial *polynomial = &writer->recipe->polynomials[which];
    const int scale = writer->recipe->split ? 2 * term + polynomial->odd : 0; /* for powers of h */
    const Text value = writer_literal(writer, ldexp(polynomial->coefficients[term], scale));
    const int place = nudge_place(writer->recipe, which, term);
    if (!writer->tunable || place < 0)
        return g_strdup(value.text);
    return g_strdup_printf(
        "fma%s((%s)((nudges >> %d & 15) - 8), %s, %s)", writer->f, writer->real, 4 * place,
        writer_literal(writer, ldexp(nudge_step(polynomial, term), scale)).text, value.text);
}

/* Horner's rule in z over the terms from `first` on. Gives what holds their sum. */
static char *write_horner(const Writer *writer, int which, int first) {
    const char *name = which ? "q" : "p";
    char *sum = coefficient(writer, which, writer->recipe->polynomials[which].terms - 1);
    for (int term = writer->recipe->polynomials[which].terms - 2; term >= first; term--) {
        g_autofree char *next = coefficient(writer, which, term);
        const bool declared = g_str_equal(sum, name);
        write_line(writer, "%s%s%s = fma%s(z, %s, %s);", declared ? "" : writer->real,
                   declared ? "" : " ", name, writer->f, sum, next);
        g_free(sum);
        sum = g_strdup(name);
    }
    return sum;
}

/* Gives the expression for one polynomial's value. */
static char *write_polynomial(const Writer *writer, int which) {
    const Recipe *recipe = writer->recipe;
    const Polynomial *polynomial = &recipe->polynomials[which];
    const char *r = writer->angle, *f = writer->f;
    const bool from_r = polynomial->odd && polynomial->lead == LEAD_ONE && polynomial->terms > 1;
    /* A bare product, even the caller's own, could be fused with the caller's sum once inlined. */
    const bool shields = recipe->portable && !recipe->step;
    if (polynomial->odd && polynomial->terms == 1 && polynomial->head == 1 && !shields)
        return g_strdup(r);
    g_autofree char *sum = write_horner(writer, which, from_r);
    if (!polynomial->odd)
        return g_steal_pointer(&sum);
    if (recipe->split)
        return g_strdup_printf("fma%s(h, 2.0%s, fma%s(z * h, %s, lo))", f, f, f, sum);
    if (from_r)
        return g_strdup_printf("fma%s(z * %s, %s, %s)", f, r, sum, r);
    if (polynomial->lead == LEAD_SPLIT)
        return g_strdup_printf("fma%s(%s, %s, %s * %s)", f, r,
                               writer_literal(writer, polynomial->head).text, r, sum);
    if (shields)
        return g_strdup_printf("fma%s(%s, %s, 0.0%s)", f, r, sum, f);
    return g_strdup_printf("%s * %s", r, sum);
}

void write_polynomials(Writer *writer, char *values[2]) {
    const Polynomial *polynomials = writer->recipe->polynomials;
    const bool has_z = MAX(polynomials[0].terms, polynomials[1].terms) > 1;
    if (!has_z && !polynomials->odd)
        write_line(writer, "(void)%s;", writer->angle);
    if (polynomials->scale) {
        write_line(writer, "const %s u = %s * %s; // keeps the coefficients in range", writer->real,
                   writer->angle, writer_literal(writer, ldexp(1, polynomials->scale)).text);
        writer->angle = "u";
    }
    if (writer->recipe->split)
        write_line(writer, "const %s z = fma%s(h, h, h * lo); // (r + lo)^2 / 4", writer->real,
                   writer->f);
    else if (has_z)
        write_line(writer, "const %s z = %s * %s;", writer->real, writer->angle, writer->angle);
    for (int which = 0; which < 2 && polynomials[which].terms; which++)
        values[which] = write_polynomial(writer, which);
}
