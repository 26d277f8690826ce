#include "harness/support/period.h"

#include "harness/support/real.h"

/* This bounds the parser's depth and its work. */
enum { LONGEST_TEXT = 400 };

typedef struct {
    const char *next;
    Parameter parameter;
    GError **error;
} Parser;

/* Steps over spaces, and over `word` if it comes next. */
static bool take(Parser *parser, const char *word) {
    while (g_ascii_isspace(*parser->next))
        parser->next++;
    const bool found = g_str_has_prefix(parser->next, word);
    parser->next += found ? strlen(word) : 0;
    return found;
}

static Real *expected(const Parser *parser, const char *what) {
    if (!*parser->next)
        return fail_null(parser->error, ERROR_INPUT, "%s is missing at the end", what);
    return fail_null(parser->error, ERROR_INPUT, "%s was expected at '%s'", what, parser->next);
}

static void apply_whole(Real *real, char operation, long whole) {
    g_autoptr(Real) operand = real_new(whole, 0);
    real_apply(real, operation, operand);
}

/* Takes both operands; gives NULL if the second is. */
static Real *combine(Real *a, char operation, Real *b) {
    if (b)
        real_apply(a, operation, b);
    else
        g_clear_pointer(&a, real_free);
    real_free(b);
    return a;
}

static Real *power_of(long base, long exponent) {
    return combine(real_new(base, 0), '^', real_new(exponent, 0));
}

/* A decimal or hex number, exactly as it is written. */
static Real *parse_number(Parser *parser) {
    const bool hex = take(parser, "0x");
    const int base = hex ? 16 : 10;
    Real *number = real_new(0, 0);
    const char *point = NULL;
    const char *at = parser->next;
    for (; (hex ? g_ascii_isxdigit(*at) : g_ascii_isdigit(*at)) || (*at == '.' && !point); at++) {
        point = *at == '.' ? at : point;
        if (at != point) {
            apply_whole(number, '*', base);
            apply_whole(number, '+', g_ascii_xdigit_value(*at));
        }
    }
    if (at - parser->next == (point != NULL))
        return combine(number, '+', expected(parser, "a digit"));
    number = combine(number, '/', power_of(base, point ? at - point - 1 : 0));
    if (g_ascii_tolower(*at) == (hex ? 'p' : 'e') && text_matches(at + 1, "^[-+]?[0-9]"))
        number = combine(number, '*', power_of(hex ? 2 : 10, strtol(at + 1, (char **)&at, 10)));
    parser->next = at;
    return number;
}

static Real *parse_name(Parser *parser) {
    const size_t length = strspn(parser->next, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    g_autofree char *name = g_strndup(parser->next, length);
    if (!length)
        return expected(parser, "a number, pi or a bracket");
    parser->next += length;
    if (g_strcmp0(name, parser->parameter.name) == 0)
        return real_new(parser->parameter.value, 0);
    if (g_str_equal(name, "pi"))
        return real_new(1, 1);
    return fail_null(
        parser->error, ERROR_INPUT,
        "'%s' is unknown: it is exact arithmetic, not C, and has numbers, pi, the name "
        "of --for, + - * / ^ and brackets",
        name);
}

static Real *parse_sum(Parser *parser);

static Real *parse_atom(Parser *parser) {
    if (take(parser, "(")) {
        g_autoptr(Real) inner = parse_sum(parser);
        return !inner || take(parser, ")") ? g_steal_pointer(&inner) : expected(parser, "')'");
    }
    const bool number = g_ascii_isdigit(*parser->next) || *parser->next == '.';
    return number ? parse_number(parser) : parse_name(parser);
}

/* A power binds tighter than a sign before it, and groups to the right. */
static Real *parse_factor(Parser *parser) {
    if (take(parser, "-"))
        return combine(real_new(0, 0), '-', parse_factor(parser));
    take(parser, "+");
    Real *base = parse_atom(parser);
    const bool raised = base && (take(parser, "^") || take(parser, "**"));
    return raised ? combine(base, '^', parse_factor(parser)) : base;
}

/* 2pi is a product, but 1/2pi and 2^2k could each mean two things. */
static Real *parse_product(Parser *parser) {
    Real *product = real_new(1, 0);
    for (char operation = '*'; product;) {
        const bool plain =
            operation == '*' && text_matches(parser->next, "^[-+\\s]*[0-9.]+\\s*[A-Za-z]");
        product = combine(product, operation, parse_factor(parser));
        if (take(parser, "/"))
            operation = '/';
        else if (take(parser, "*") || (plain && g_ascii_isalpha(*parser->next)))
            operation = '*';
        else
            break;
    }
    return product;
}

static Real *parse_sum(Parser *parser) {
    Real *sum = parse_product(parser);
    while (sum && (take(parser, "+") || take(parser, "-"))) {
        const char operation = parser->next[-1];
        sum = combine(sum, operation, parse_product(parser));
    }
    return sum;
}

static Real *parse(const char *text, Parameter parameter, GError **error) {
    if (strlen(text) > LONGEST_TEXT)
        return fail_null(error, ERROR_INPUT, "it may have at most %d characters", LONGEST_TEXT);
    g_autoptr(GString) typed = g_string_new(text);
    g_string_replace(typed, "\u2212", "-", 0); /* the minus sign */
    g_string_replace(typed, "\u00a0", " ", 0); /* the no-break space */
    g_string_replace(typed, "π", "pi", 0);
    Parser parser = {typed->str, parameter, error};
    g_autoptr(Real) value = parse_sum(&parser);
    return value && *parser.next ? expected(&parser, "one of + - * / ^") : g_steal_pointer(&value);
}

static bool check_value(const Real *value, GError **error) {
    if (mpfr_nan_p(value->value))
        return fail(error, ERROR_INPUT, "it is not a finite real number");
    if (value->lost > PERIOD_LOST_BITS - 16)
        return fail(error, ERROR_INPUT, "it is zero, or its terms cancel too far to be evaluated");
    return mpfr_sgn(value->value) > 0 ||
           fail(error, ERROR_INPUT, "it is %s, and must be more than zero",
                mpfr_zero_p(value->value) ? "zero" : "negative");
}

static Unit *unit_new(const Real *turn) {
    Period *period = g_new0(Period, 1);
    mpfr_init2(period->turn, PERIOD_BITS);
    mpfr_set(period->turn, turn->value, MPFR_RNDN);
    mpq_init(period->ratio);
    mpq_set(period->ratio, turn->ratio);
    const int above = (int)mpz_sizeinbase(mpq_numref(turn->ratio), 2);
    const int below = (int)mpz_sizeinbase(mpq_denref(turn->ratio), 2);
    period->numerator_bits = turn->exact && turn->pi_power == 0 ? above : 0;
    period->frequency_bits = turn->exact && turn->pi_power == 1 ? MAX(above, below + 1) : 0;
    const double rounded = mpfr_get_d(turn->value, MPFR_RNDN);
    const Unit unit = {"other", g_strdup_printf("units of 1/%.10g turn", rounded), 0, rounded,
                       period};
    return g_memdup2(&unit, sizeof unit);
}

static const Unit *unit_for(const Real *turn) {
    static GSList *made;
    static GMutex mutex;
    for (const Unit *unit = UNITS; turn->exact && unit < UNITS + UNIT_COUNT; unit++)
        if (turn->pi_power == !unit->period &&
            mpq_cmp_ui(turn->ratio, unit->period ? unit->period : 2, 1) == 0)
            return unit;
    g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&mutex);
    for (const GSList *link = made; link; link = link->next)
        if (mpfr_equal_p(((const Unit *)link->data)->other->turn, turn->value))
            return link->data;
    made = g_slist_prepend(made, unit_new(turn));
    return made->data;
}

const Unit *period_unit(const char *text, bool frequency, Parameter parameter, GError **error) {
    g_autoptr(Real) turn = parse(text, parameter, error);
    if (!turn || !check_value(turn, error))
        return NULL;
    if (frequency)
        turn = combine(real_new(2, 1), '/', turn);
    if (mpfr_cmp_ui_2exp(turn->value, 1, PERIOD_LIMIT) > 0 ||
        mpfr_cmp_ui_2exp(turn->value, 1, -PERIOD_LIMIT) < 0)
        return fail_null(error, ERROR_INPUT, "the period must lie between 2^-%d and 2^%d",
                         PERIOD_LIMIT, PERIOD_LIMIT);
    return unit_for(turn);
}

Text parameter_suffix(Parameter parameter) {
    return parameter.name ? text_printf(", %s = %d", parameter.name, parameter.value) : (Text){""};
}
