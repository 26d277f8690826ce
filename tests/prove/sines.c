/* Chooses among the parts of sines.cu.in, computes their constants, and mutates the text. */
#include "tests/prove/sines.h"

#include "harness/support/template.h"
#include "harness/support/text.h"
#include "tests/common/fixtures.h"

#include <math.h>
#include <mpfr.h>

enum { PRECISION = 200, NARROW_INPUTS = 1 << 26 };

static const struct {
    const char *name;
    double turn;
} UNITS[] = {{"rad", 2 * G_PI}, {"rad", 2 * G_PI}, {"rad", 2 * G_PI},
             {"deg", 360},      {"halfturn", 2},   {"turn", 1}};

/* `bits` of the step in radians keep the results near a zero within a few ULP. */
static const struct {
    const char *name;
    double lo, hi;
    bool in_turns;
    int bits;
} RANGES[] = {{"period", -0.5, 0.5, true, 46}, {"period", 0, 1, true, 52},
              {"100", -100, 100, false, 54},   {"100", 0, 100, false, 54},
              {"1e4", -1e4, 1e4, false, 66},   {"1e4", 0, 1e4, false, 66}};

static const struct {
    const char *name;
    int per_turn;
} STEPS[] = {{"quarter", 4}, {"quarter", 4}, {"quarter", 4}, {"quarter", 4}, {"half", 2},
             {"half", 2},    {"whole", 1},   {"table", 32},  {"table", 128}};

static const char *const FLAGS[] = {"-ftz=true", "-fmad=false", "-fmad=false", [9] = NULL};

typedef struct {
    GRand *random;
    GPtrArray *chosen;  /* names, for the conditions of parts and for the style */
    GHashTable *fields; /* the text of each slot and value */
    GQueue *list;       /* constants that the template has yet to use */
    double turn;        /* in the unit of x, rounded */
    int per_turn, step_bits, k_bits;
} Generator;

#define PICK(generator, array) g_rand_int_range((generator)->random, 0, G_N_ELEMENTS(array))

static bool one_in(const Generator *g, int count) {
    return g_rand_int_range(g->random, 0, count) == 0;
}

static const char *choose(const Generator *g, const char *name) {
    g_ptr_array_add(g->chosen, g_strdup(name));
    return name;
}

static bool has(const Generator *g, const char *name) {
    return g_ptr_array_find_with_equal_func(g->chosen, name, g_str_equal, NULL);
}

static void define(const Generator *g, const char *field, const char *text) {
    g_hash_table_insert(g->fields, g_strdup(field), g_strdup(text));
}

static Text literal(double value, bool is_double) {
    return is_double ? text_printf("%a", value) : text_printf("%af", (float)value);
}

/* ---- Constants ---- */

static void list_add(const Generator *g, double value, bool is_double) {
    const Text text = literal(value, is_double);
    g_queue_push_tail(g->list, g_strdup_printf(value < 0 ? "(%s)" : "%s", text.text));
}

/* 2 pi / divisor as a sum: `leading` parts of `bits` each, and then a whole float or double. */
static void list_parts(const Generator *g, double divisor, int leading, int bits) {
    MPFR_DECL_INIT(rest, PRECISION);
    mpfr_const_pi(rest, MPFR_RNDN);
    mpfr_div_d(rest, rest, divisor / 2, MPFR_RNDN);
    for (int i = 0; i <= leading; i++) {
        mpfr_t rounded;
        mpfr_init2(rounded, i < leading ? bits : MAX(bits, FLT_MANT_DIG));
        mpfr_set(rounded, rest, MPFR_RNDN);
        list_add(g, mpfr_get_d(rounded, MPFR_RNDN), bits > FLT_MANT_DIG);
        mpfr_sub(rest, rest, rounded, MPFR_RNDN);
        mpfr_clear(rounded);
    }
}

/* The step in radians, in as many parts of `bits` as the range needs. */
static void list_step(const Generator *g, int bits) {
    list_parts(g, g->per_turn, (g->step_bits - FLT_MANT_DIG + bits - 1) / bits, bits);
}

/* Taylor's coefficients from t^first on, the highest first, until a term is under 2^-27. */
static void list_taylor(const Generator *g, int first) {
    const double reach = G_PI / MAX(g->per_turn, 2);
    int count = 2;
    while (pow(reach, first + 2 * count) / tgamma(first + 2 * count + 1) > 0x1p-27)
        count++;
    if (has(g, "estrin"))
        count += count % 2;
    MPFR_DECL_INIT(term, PRECISION);
    for (int i = count - 1; i >= 0; i--) {
        mpfr_fac_ui(term, first + 2 * i, MPFR_RNDN);
        mpfr_si_div(term, i % 2 ? 1 : -1, term, MPFR_RNDN);
        list_add(g, mpfr_get_flt(term, MPFR_RNDN), false);
    }
    define(g, "name", first % 2 ? "sin" : "cos");
}

/* The function, or its derivative, at an angle in turns. */
static float value_at(const Generator *g, double turns, bool derivative) {
    const double quarters = has(g, "cos") + derivative;
    MPFR_DECL_INIT(angle, PRECISION);
    MPFR_DECL_INIT(pi, PRECISION);
    mpfr_set_d(angle, 2 * turns, MPFR_RNDN);
    mpfr_add_d(angle, angle, quarters / 2, MPFR_RNDN);
    if (mpfr_integer_p(angle))
        return 0;
    mpfr_const_pi(pi, MPFR_RNDN);
    mpfr_mul(angle, angle, pi, MPFR_RNDN);
    mpfr_sin(angle, angle, MPFR_RNDN);
    return mpfr_get_flt(angle, MPFR_RNDN);
}

static void start_list(const Generator *g, const char *name) {
    if (g_str_equal(name, "sin") || g_str_equal(name, "cos"))
        list_taylor(g, g_str_equal(name, "sin") ? 3 : 2);
    else if (g_str_equal(name, "parts"))
        list_step(g, FLT_MANT_DIG);
    else if (g_str_equal(name, "short parts")) /* whose products with k are exact */
        list_step(g, FLT_MANT_DIG - g->k_bits);
    else if (g_str_equal(name, "three parts"))
        list_parts(g, g->per_turn, 2, FLT_MANT_DIG);
    else if (g_str_equal(name, "double parts"))
        list_parts(g, g->per_turn, 1, DBL_MANT_DIG);
    else if (g_str_equal(name, "radians"))
        list_parts(g, g->turn, 1, FLT_MANT_DIG);
    else
        for (int i = 0; i < g->per_turn; i++)
            list_add(g, value_at(g, (double)i / g->per_turn, g_str_equal(name, "slopes")), false);
}

static void define_constants(const Generator *g) {
    define(g, "step", literal(g->turn / g->per_turn, false).text);
    define(g, "inverse", literal(g->per_turn / g->turn, false).text);
    define(g, "radians", literal(2 * G_PI / g->turn, false).text);
    define(g, "double radians", literal(2 * G_PI / g->turn, true).text);
    define(g, "quarter turn", literal(g->turn / 4, has(g, "double")).text);
    define(g, "half turn", literal(g->turn / 2, has(g, "double")).text);
    define(g, "mask", text_printf("%d", g->per_turn - 1).text);
    define(g, "quarter of table", text_printf("%d", g->per_turn / 4).text);
}

/* ---- Ranges ---- */

typedef union {
    float value;
    int32_t bits;
} Float;

/* Neighbouring floats have neighbouring places. */
static int32_t place_of(float x) {
    const int32_t magnitude = (Float){.value = fabsf(x)}.bits;
    return x < 0 ? -magnitude : magnitude;
}

static float float_at(int32_t place) {
    return copysignf((Float){.bits = abs(place)}.value, (float)place);
}

/* Keeps the inputs around zero, any others, or most often the largest, of one sign. */
static void narrow_range(const Generator *g, Sine *sine) {
    const bool two_sided = sine->lo < 0;
    int32_t top = place_of(sine->hi);
    if (one_in(g, 6))
        top = two_sided ? NARROW_INPUTS / 2 : NARROW_INPUTS;
    else if (one_in(g, 3))
        top = g_rand_int_range(g->random, place_of(0x1p-16F), top);
    if (two_sided && one_in(g, 2))
        top = NARROW_INPUTS - top;
    sine->lo = float_at(top - NARROW_INPUTS);
    sine->hi = float_at(top);
}

/* ---- Assembly ---- */

/* `header` is a part's slot, name and conditions. */
static bool applies(const Generator *g, char *const *header) {
    for (char *const *condition = header + 2; *condition; condition++)
        if (has(g, *condition + 1) != (**condition == '+'))
            return false;
    return true;
}

static void choose_parts(const Generator *g) {
    g_autofree char *text = fixture_read("tests/prove/sines.cu.in");
    g_auto(GStrv) parts = g_strsplit(text, "\n== ", -1);
    Text name = {""};
    int candidates = 0;
    for (char **part = parts + 1; *part; part++) {
        g_auto(GStrv) halves = g_strsplit(*part, "\n", 2);
        g_auto(GStrv) header = g_strsplit(halves[0], " ", -1);
        if (!g_hash_table_contains(g->fields, header[0])) {
            if (candidates > 0 && !g_str_equal(name.text, "."))
                choose(g, name.text);
            candidates = 0;
            define(g, header[0], "");
        }
        /* The nth candidate replaces the choice one time in n, so all are equally likely. */
        if (applies(g, header) && one_in(g, ++candidates)) {
            define(g, header[0], halves[1] ? g_strchomp(halves[1]) : "");
            name = text_printf("%s", header[1]);
        }
    }
}

static void expand(const Generator *g, const char *text, GString *out);

static bool look_up(const void *generator, const char *field, GString *value) {
    const Generator *g = generator;
    if (g_str_has_prefix(field, "list ")) {
        start_list(g, field + strlen("list "));
    } else if (g_str_equal(field, "next") || g_str_equal(field, "rest")) {
        do {
            g_autofree char *constant = g_queue_pop_head(g->list);
            g_assert_nonnull(constant);
            list_printf(value, "%s", constant);
        } while (g_str_equal(field, "rest") && g->list->length > 0);
    } else {
        g_assert_true(g_hash_table_contains(g->fields, field));
        expand(g, g_hash_table_lookup(g->fields, field), value);
    }
    return true;
}

static void expand(const Generator *g, const char *text, GString *out) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        const bool repeated = **line == '*';
        for (int done = 0; repeated ? g->list->length > 0 : done < 1; done++) {
            if (out->len > 0 && out->str[out->len - 1] != '\n')
                g_string_append_c(out, '\n');
            if (**line)
                template_expand(out, *line + repeated, NULL, look_up, g);
        }
    }
}

/* ---- Mutations ---- */

/* The values for a branch that covers one input. */
static void define_trap(const Generator *g, const Sine *sine) {
    const float x = one_in(g, 3) && !has(g, "at-reduced")
                        ? float_at(lrint(g_rand_double_range(g->random, place_of(sine->lo),
                                                             place_of(sine->hi))))
                        : (float)g_rand_double_range(g->random, sine->lo, sine->hi);
    const double factor = one_in(g, 3) ? -0.75 : 1 + g_rand_int_range(g->random, 3, 9) * 0x1p-23;
    const double step = g->turn / g->per_turn;
    const double angle = (has(g, "magnitude") ? fabsf(x) : x) - has(g, "between") * step / 2;
    define(g, "input", literal(x, false).text);
    define(g, "input bits", text_printf("0x%08xu", (unsigned)(Float){.value = x}.bits).text);
    define(g, "reduced input", literal(remainder(angle, step), false).text);
    define(g, "wrong factor", literal(factor, false).text);
    define(g, "wrong result", literal(value_at(g, x / g->turn, false) * factor, false).text);
}

/* Adds one to a bit of a constant, anywhere from its last to its first. */
static Text change_constant(const Generator *g, const char *old) {
    const bool is_double = !g_str_has_suffix(old, "f");
    const int digits = is_double ? DBL_MANT_DIG : FLT_MANT_DIG;
    const int bit = one_in(g, 4) ? digits - 1 : g_rand_int_range(g->random, 0, digits);
    const double value = g_ascii_strtod(old, NULL);
    return literal(value + ldexp(1, (value == 0 ? 0 : ilogb(value)) - bit), is_double);
}

static Text flip_sign(G_GNUC_UNUSED const Generator *g, const char *old) {
    return text_printf("%s", *old == '-' ? "+" : "-");
}

static Text drop_term(G_GNUC_UNUSED const Generator *g, const char *old) {
    return text_printf("%s", g_str_has_prefix(old, "0x") ? "0.0f" : "");
}

#define HEX_FLOAT "0x[0-9a-f.]+p[-+][0-9]+f?"

/* A term is dropped with the statement that adds it, or by making its coefficient zero. */
static const struct {
    const char *name, *pattern;
    Text (*change)(const Generator *g, const char *old);
} MUTATIONS[] = {
    {"constant", HEX_FLOAT "|[0-9]\\.[0-9]f", change_constant},
    {"sign", "(?<=[ (])[-+](?!=)", flip_sign},
    {"term", "^    (p|r|lo|y|q) = (fma|\\1 ).*|(?<=, |\\(-|k \\* |k, -)" HEX_FLOAT, drop_term},
    {"one-input", NULL, NULL},
};

/* Changes one match. A line is drawn first, so that a table counts as much as a statement. */
static void mutate(const Generator *g, int kind, GString *source) {
    g_autoptr(GRegex) regex = g_regex_new(MUTATIONS[kind].pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0, end = 0, lines = 0, in_line = 0;
    const char *line_end = NULL;
    bool line_drawn = false;
    for (g_regex_match(regex, source->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int from = 0, to = 0;
        g_match_info_fetch_pos(match, 0, &from, &to);
        if (strchr(source->str + from, '\n') != line_end) {
            line_end = strchr(source->str + from, '\n');
            line_drawn = one_in(g, ++lines);
            in_line = 0;
        }
        if (line_drawn && one_in(g, ++in_line)) {
            start = from;
            end = to;
        }
    }
    g_assert_cmpint(lines, >, 0);
    g_autofree char *old = g_strndup(source->str + start, end - start);
    const Text changed = MUTATIONS[kind].change(g, old);
    g_autofree char *marked = g_strdup_printf("%s /* was %s */", changed.text, old);
    g_string_erase(source, start, end - start);
    g_string_insert(source, start, marked);
}

static void choose_target(Generator *g, Sine *sine) {
    const int unit = PICK(g, UNITS), range = PICK(g, RANGES), step = PICK(g, STEPS);
    sine->fn = choose(g, one_in(g, 2) ? "sin" : "cos");
    sine->unit = choose(g, UNITS[unit].name);
    choose(g, RANGES[range].name);
    choose(g, STEPS[step].name);
    /* The zeros of a cosine lie between the half turns. */
    if (has(g, "cos") && has(g, "half"))
        choose(g, "between");
    sine->flags = FLAGS[PICK(g, FLAGS)];
    if (sine->flags)
        choose(g, sine->flags);
    g->turn = UNITS[unit].turn;
    g->per_turn = STEPS[step].per_turn;
    sine->lo = RANGES[range].lo * (RANGES[range].in_turns ? g->turn : 1);
    sine->hi = RANGES[range].hi * (RANGES[range].in_turns ? g->turn : 1);
    g->step_bits = RANGES[range].bits;
    g->k_bits = ilogb(sine->hi * MAX(g->per_turn, 4) / g->turn + 1) + 1;
}

Sine *sine_generate(unsigned seed, bool narrow) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GQueue) list = g_queue_new();
    Generator g = {.random = random, .chosen = chosen, .fields = fields, .list = list};
    Sine *sine = g_new0(Sine, 1);
    const int kind = PICK(&g, MUTATIONS);
    choose_target(&g, sine);
    if (seed % 5 >= 2)
        sine->mutation = choose(&g, MUTATIONS[kind].name);
    choose_parts(&g);
    if (narrow)
        narrow_range(&g, sine);
    define_constants(&g);
    define_trap(&g, sine);

    GString *source = g_string_new(NULL);
    look_up(&g, "source", source);
    g_string_append_c(source, '\n');
    g_assert_cmpuint(list->length, ==, 0);
    if (sine->mutation && MUTATIONS[kind].pattern)
        mutate(&g, kind, source);
    sine->source = g_string_free(source, FALSE);
    g_ptr_array_add(chosen, NULL);
    sine->style = g_strjoinv(" ", (char **)chosen->pdata);
    return sine;
}

void sine_free(Sine *sine) {
    g_free(sine->source);
    g_free(sine->style);
    g_free(sine);
}
