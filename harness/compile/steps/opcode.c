#include "harness/compile/steps/opcode.h"

static const struct {
    const char *word;
    unsigned has;
    Mode mode;
} modifiers[] = {
    {"rn", HAS_ROUNDING, 0},
    {"rz", HAS_ROUNDING, MODE_TO_ZERO},
    {"rm", HAS_ROUNDING, MODE_DOWN},
    {"rp", HAS_ROUNDING, MODE_UP},
    {"rni", HAS_INTEGRAL, MODE_INTEGRAL},
    {"rzi", HAS_INTEGRAL, MODE_INTEGRAL | MODE_TO_ZERO},
    {"rmi", HAS_INTEGRAL, MODE_INTEGRAL | MODE_DOWN},
    {"rpi", HAS_INTEGRAL, MODE_INTEGRAL | MODE_UP},
    {"ftz", HAS_FTZ, MODE_FTZ},
    {"sat", HAS_SATURATE, MODE_SATURATE},
    {"relu", HAS_RELU, MODE_RELU},
    {"NaN", HAS_NAN, MODE_KEEP_NAN},
    {"cc", HAS_CARRY, 0},
    {"eq", HAS_COMPARISON, MODE_EQUAL},
    {"ne", HAS_COMPARISON, MODE_LESS | MODE_GREATER},
    {"lt", HAS_COMPARISON, MODE_LESS},
    {"lo", HAS_COMPARISON, MODE_LESS},
    {"le", HAS_COMPARISON, MODE_LESS | MODE_EQUAL},
    {"ls", HAS_COMPARISON, MODE_LESS | MODE_EQUAL},
    {"gt", HAS_COMPARISON, MODE_GREATER},
    {"hi", HAS_COMPARISON, MODE_GREATER},
    {"ge", HAS_COMPARISON, MODE_GREATER | MODE_EQUAL},
    {"hs", HAS_COMPARISON, MODE_GREATER | MODE_EQUAL},
    {"num", HAS_COMPARISON, MODE_LESS | MODE_EQUAL | MODE_GREATER},
    {"nan", HAS_COMPARISON, MODE_UNORDERED},
    {"equ", HAS_COMPARISON, MODE_UNORDERED | MODE_EQUAL},
    {"neu", HAS_COMPARISON, MODE_UNORDERED | MODE_LESS | MODE_GREATER},
    {"ltu", HAS_COMPARISON, MODE_UNORDERED | MODE_LESS},
    {"leu", HAS_COMPARISON, MODE_UNORDERED | MODE_LESS | MODE_EQUAL},
    {"gtu", HAS_COMPARISON, MODE_UNORDERED | MODE_GREATER},
    {"geu", HAS_COMPARISON, MODE_UNORDERED | MODE_GREATER | MODE_EQUAL},
    {"and", HAS_LOGIC, 0},
    {"or", HAS_LOGIC, 0},
    {"xor", HAS_LOGIC, 0},
    {"v2", HAS_VECTOR, 0},
    {"v4", HAS_VECTOR, 0},
};

static const char *const spaces[] = {"global",       "const",       "shared",
                                     "shared::cta",  "local",       "param",
                                     "param::entry", "param::func", NULL};
static const char *const hints[] = {
    "uni",  "aligned", "nc",      "ca",      "cg",      "cs", "lu",  "cv",  "wb", "wt",  "volatile",
    "weak", "relaxed", "acquire", "release", "acq_rel", "sc", "cta", "gpu", "gl", "sys", NULL};
static const char *const fences[] = {"acquire", "release", "acq_rel", NULL};

/* "lo" and "hi" are comparisons only in an instruction that compares. */
static bool add_modifier(Opcode *opcode, const char *word, bool compares) {
    for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++) {
        const unsigned has = modifiers[i].has;
        if (!g_str_equal(word, modifiers[i].word) || opcode->has & has ||
            (has == HAS_COMPARISON && !compares))
            continue;
        opcode->has |= has;
        opcode->mode |= modifiers[i].mode;
        if (has == HAS_LOGIC)
            opcode->logic = modifiers[i].word;
        if (has == HAS_VECTOR)
            opcode->parts = (unsigned)(word[1] - '0');
        return true;
    }
    const bool hint = g_strv_contains(hints, word) || g_str_has_prefix(word, "L1::") ||
                      g_str_has_prefix(word, "L2::");
    const unsigned has = hint ? HAS_HINT : g_strv_contains(spaces, word) ? HAS_SPACE : 0;
    opcode->has |= has;
    opcode->fence |= g_strv_contains(fences, word);
    opcode->ordered |= opcode->fence || g_str_equal(word, "relaxed");
    opcode->global |= g_str_equal(word, "global");
    opcode->shared |= has == HAS_SPACE && g_str_has_prefix(word, "shared");
    return has;
}

Opcode opcode_split(const char *text) {
    Opcode opcode = {.parts = 1,
                     .fence = g_str_has_prefix(text, "membar") || g_str_has_prefix(text, "fence")};
    g_auto(GStrv) words = g_strsplit(text, ".", 16);
    for (int i = 0; words[i]; i++) {
        const PtxType type = i ? ptx_type_named(words[i], strlen(words[i])) : PTX_OTHER;
        if (type != PTX_OTHER) {
            opcode.type = opcode.type == PTX_OTHER ? type : opcode.type;
            opcode.source = type;
        } else if (i == 0 || !add_modifier(&opcode, words[i], g_str_has_prefix(text, "set"))) {
            g_strlcat(opcode.name, i ? "." : "", sizeof opcode.name);
            g_strlcat(opcode.name, words[i], sizeof opcode.name);
        }
    }
    return opcode;
}
