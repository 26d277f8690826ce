#include "tests/differential/cases.h"

#include "tests/common/fixtures.h"

#define FOLDER "tests/differential/"

static const ValueType VALUE_TYPES[] = {
    {"s8", "signed char", POOL_I16, 16, {0}},
    {"u8", "unsigned char", POOL_I16, 16, {0}},
    {"s16", "short", POOL_I16, 16, {0}},
    {"u16", "unsigned short", POOL_I16, 16, {0}},
    {"b16", "unsigned short", POOL_I16, 16, {0}},
    {"s32", "int", POOL_I32, 32, {0}},
    {"u32", "unsigned", POOL_I32, 32, {0}},
    {"b32", "unsigned", POOL_I32, 32, {0}},
    {"count", "unsigned", POOL_COUNTS, 32, {0}},
    {"s64", "long long", POOL_I64, 64, {0}},
    {"u64", "Word", POOL_I64, 64, {0}},
    {"b64", "Word", POOL_I64, 64, {0}},
    {"f16", "__half", POOL_F16, 16, {16, 11, FORMAT_FLOAT}},
    {"f16x2", "__half2", POOL_F16, 32, {16, 11, FORMAT_FLOAT}},
    {"bf16", "__nv_bfloat16", POOL_BF16, 16, {16, 8, FORMAT_FLOAT}},
    {"bf16x2", "__nv_bfloat162", POOL_BF16, 32, {16, 8, FORMAT_FLOAT}},
    {"f32", "float", POOL_F32, 32, {32, 24, FORMAT_FLOAT}},
    {"f64", "double", POOL_F64, 64, {64, 53, FORMAT_FLOAT}},
};

/* Both by width / 32. */
static const char *const REGISTER_TYPES[] = {"unsigned short", "unsigned", "Word"};
static const char CONSTRAINTS[] = "hrl";

static const char *const DRAW_NAMES[] = {"any", "0", "-1", "other"};

const ValueType *value_type(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(VALUE_TYPES); i++)
        if (g_str_equal(VALUE_TYPES[i].name, name))
            return &VALUE_TYPES[i];
    g_error("no type is named '%s'", name);
}

uint64_t value_canonical(const ValueType *type, uint64_t bits) {
    const Format lane = type->lane;
    for (int shift = 0; lane.width && shift < 64; shift += lane.width)
        if (bits_nan(lane, bits >> shift & format_ones(lane)))
            bits |= format_ones(lane) << shift;
    return bits;
}

bool value_same(const ValueType *type, uint64_t first, uint64_t second) {
    return value_canonical(type, first) == value_canonical(type, second);
}

static void case_free(void *pointer) {
    Case *item = pointer;
    g_free(item->name);
    g_free(item->code);
    g_free(item);
}

GPtrArray *cases_new(void) {
    return g_ptr_array_new_with_free_func(case_free);
}

static char *asm_statement(const Case *item, const char *ptx) {
    const bool bare = !strchr(ptx, '%');
    GString *text = g_string_new(NULL);
    g_string_printf(text, "asm volatile(\"%s%s", ptx, bare ? " %0" : "");
    for (int i = 0; bare && i < OPERANDS && item->operands[i]; i++)
        g_string_append_printf(text, ", %%%d", i + 1);
    g_string_append_printf(text, "%s\" : \"=%c\"(y)", bare ? ";" : "",
                           CONSTRAINTS[item->result->width / 32]);
    for (int i = 0; i < OPERANDS && item->operands[i]; i++)
        g_string_append_printf(text, "%s \"%c\"(%c)", i ? "," : " :",
                               CONSTRAINTS[item->operands[i]->width / 32], 'a' + i);
    return g_string_free(g_string_append(text, ");"), FALSE);
}

static Case *parse_case(const char *line, bool ptx) {
    char *rest;
    Case *item = g_new0(Case, 1);
    item->ptx = ptx;
    item->oldest_arch = (int)strtol(line, &rest, 10);
    item->name = g_strdup(rest + 1);
    g_auto(GStrv) halves = g_strsplit(item->name, " :: ", 2);
    g_auto(GStrv) types = g_strsplit(halves[1], " ", OPERANDS + 1);
    item->result = value_type(types[0]);
    for (int i = 0; i < OPERANDS && types[i + 1]; i++) {
        g_auto(GStrv) parts = g_strsplit(types[i + 1], "=", 2);
        item->operands[i] = value_type(parts[0]);
        for (Draw draw = DRAW_ANY; draw <= DRAW_OTHER; draw++)
            if (g_strcmp0(parts[1], DRAW_NAMES[draw]) == 0)
                item->draws[i] = draw;
    }
    item->code = ptx ? asm_statement(item, halves[0]) : g_strdup(halves[0]);
    return item;
}

/* Adds a case for each way to choose. The line's first <...> is number `group` of the original. */
static void expand(GPtrArray *cases, const char *line, char group, bool ptx) {
    const char *open = strchr(line, '<');
    if (!open) {
        g_ptr_array_add(cases, parse_case(line, ptx));
        return;
    }
    const char *close = strchr(open, '>');
    g_autofree char *inside = g_strndup(open + 1, close - open - 1);
    g_auto(GStrv) choices = g_strsplit(inside, "|", -1);
    for (char **choice = choices; *choice; choice++) {
        g_autoptr(GString) text = g_string_new_len(line, open - line);
        g_string_append_printf(text, "%s%s", *choice, close + 1);
        g_string_replace(text, (char[]){'$', group, 0}, *choice, 0);
        expand(cases, text->str, group + 1, ptx);
    }
}

GPtrArray *cases_read(const char *name, bool ptx) {
    g_autofree char *path = g_strconcat(FOLDER, name, NULL);
    g_autofree char *text = fixture_read(path);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GPtrArray *cases = cases_new();
    for (char **line = lines; *line; line++)
        if (**line && **line != '#')
            expand(cases, *line, '1', ptx);
    return cases;
}

static const char *variable_type(const Case *item, const ValueType *type) {
    return item->ptx ? REGISTER_TYPES[type->width / 32] : type->cuda_name;
}

char *cases_source(const GPtrArray *cases) {
    g_autofree char *operands = fixture_read(FOLDER "operands.h");
    g_autofree char *support = fixture_read(FOLDER "cases.cuh");
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "%s%s\nstatic __device__ __forceinline__ Word run_case(unsigned number, "
                    "Word in_a, Word in_b, Word in_c) {\nswitch (number) {\n",
                    operands, support);
    for (guint n = 0; n < cases->len; n++) {
        const Case *item = cases->pdata[n];
        g_string_append_printf(text, "case %u: { ", n);
        for (int i = 0; i < OPERANDS && item->operands[i]; i++)
            g_string_append_printf(text, "const auto %c = from_word<%s, %u>(in_%c); ", 'a' + i,
                                   variable_type(item, item->operands[i]), n, 'a' + i);
        g_string_append_printf(text, "%s y;\n%s\nreturn to_word<%u>(y); }\n",
                               variable_type(item, item->result), item->code, n);
    }
    return g_string_free(g_string_append(text, "}\nreturn 0;\n}\n"), FALSE);
}

static unsigned draw_index(const Case *item, int which, unsigned point) {
    enum { ZERO = 0, MINUS_ONE = 3, THREE = 6 }; /* their places in a pool of integers */
    const ValueType *type = item->operands[which];
    const Word dice = scramble((Word)point * OPERANDS + which);
    unsigned index = dice >> (64 - INDEX_BITS);
    if (!item->operands[1])
        index = point;
    else if (point < EDGES * EDGES)
        index = (which == 0 ? point : which == 1 ? point / EDGES : index) % EDGES;
    else if (dice % 8 == 0)
        index %= EDGES;

    if (item->draws[which] == DRAW_OTHER) {
        const Word value = pool_value(type->pool, index);
        return value == 0 || value == pool_value(type->pool, MINUS_ONE) ? THREE : index;
    }
    return item->draws[which] == DRAW_ANY    ? index
           : item->draws[which] == DRAW_ZERO ? ZERO
                                             : MINUS_ONE;
}

uint64_t case_input(const Case *item, unsigned position, unsigned point) {
    uint64_t input = (uint64_t)position << OPERANDS * CODE_BITS;
    for (int i = 0; i < OPERANDS && item->operands[i]; i++)
        input |= (uint64_t)(item->operands[i]->pool << INDEX_BITS | draw_index(item, i, point))
                 << i * CODE_BITS;
    return input;
}
