#include "harness/jobs/cost/slots.h"

/* The first that matches. Moves, negations and the like become parts of other instructions. */
static const struct {
    const char *opcodes;
    Pipe pipe;
} PIPES[] = {
    {"^(mov|cvta|ret|bra\\.uni|\\.)|\\.param|^(abs|neg)\\.b?f|^cvt\\.[us]\\d+\\.[us]\\d+$",
     PIPE_NONE},
    {"\\.approx|^cvt.*(\\.f64|\\.r.i\\b)|^cvt\\.rn\\.(b?f16\\.f32|f32\\.[us]16)$", PIPE_SPECIAL},
    {"^(add|sub|mul|fma|mad|setp|min|max)\\..*f64", PIPE_DOUBLE},
    {"^(add|sub|mul|fma|mad)\\..*f(32|16)", PIPE_FLOAT},
    {"^(ld|st)\\.local", PIPE_LOCAL},
    {"^(ld|st|tex|atom|red)\\.", PIPE_LOAD},
    {"^(bra|brx|call)", PIPE_BRANCH},
    {"64$|wide", PIPE_WIDE_LOGIC},
    {"", PIPE_LOGIC},
};

const double WEIGHTS[WEIGHT_COUNT] = {
#include "harness/jobs/cost/weights.inc"
};

/* A Hopper multiprocessor has 128 float units, 64 for logic and 16 special ones. The last two kinds
 * work beside the rest, until they are what all else waits for. */
static const double SPECIAL_SLOTS = 8, LOGIC_SLOTS = 2;

/* A rounded division or root is a special instruction and about this many more. */
enum { DIVISION_STEPS = 8 };

void count_instruction(Counts *counts, const PtxFunction *function,
                       const PtxInstruction *instruction) {
    const char *opcode = instruction->opcode;
    if (g_str_has_prefix(opcode, "ld.const")) { /* at a fixed address it is an operand */
        counts->of[PIPE_CONSTANT] +=
            ptx_operand(function, instruction, 1)->kind == OPERAND_REGISTER;
        return;
    }
    if (text_matches(opcode, "^(div|rem|rcp|sqrt)\\.(?!approx)")) {
        counts->of[PIPE_SPECIAL]++;
        counts->of[strstr(opcode, "f64") ? PIPE_DOUBLE : PIPE_FLOAT] += DIVISION_STEPS;
        return;
    }
    const PtxInstruction *end =
        &g_array_index(function->instructions, PtxInstruction, function->instructions->len);
    if (g_str_equal(opcode, "and.b32") && instruction + 1 < end &&
        text_matches(instruction[1].opcode, "^(setp\\.(eq|ne)|x?or)\\..32"))
        return; /* the two are one LOP3 */
    size_t row = 0;
    while (!text_matches(opcode, PIPES[row].opcodes))
        row++;
    counts->of[PIPES[row].pipe]++;
    counts->of[PIPE_FLOAT] += text_matches(opcode, "^(sin|cos)\\."); /* the scaling to turns */
}

double recorded_rate(const Results *recorded, const char *name, Pattern pattern) {
    FOR_EACH(const CostRecord, cost, recorded->costs)
        if (g_str_equal(cost->method->name, name))
            return cost->rates[BOUND_ARITHMETIC][pattern].median;
    return 0;
}

/* The recorded __sinf, which is bound by the special function unit, says how long a slot is.
 * Constant memory serves a warp one address at a time, as the recorded bare lookup shows. */
double counted_rate(const Results *recorded, const double weights[WEIGHT_COUNT],
                    const Counts *counts, Pattern pattern) {
    double slots = weights[WEIGHT_LOOP];
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        slots += weights[pipe] * (double)counts->of[pipe];
    slots = fmax(slots, SPECIAL_SLOTS * (double)counts->of[PIPE_SPECIAL]);
    slots = fmax(slots, LOGIC_SLOTS * (double)counts->of[PIPE_LOGIC]);
    const double rate = recorded_rate(recorded, "__sinf", PATTERN_RANDOM) * SPECIAL_SLOTS / slots;
    const Pattern spread = pattern == PATTERN_LARGE ? PATTERN_RANDOM : pattern;
    return fmin(rate, recorded_rate(recorded, "unwrapped-constant", spread) /
                          (double)counts->of[PIPE_CONSTANT]);
}
