/* Time is counted in issue slots, of which a multiprocessor has one for each float unit. Other
 * units are fewer, so an instruction of theirs takes more. The recorded __sinf, which is bound by
 * the special function unit, says how long a slot is. */
#include "harness/jobs/cost/estimate.h"

#include "harness/compile/ptx/edit.h"
#include "harness/device/setup.h"
#include "harness/jobs/cost/timing.h"
#include "harness/results/recorded.h"
#include "harness/support/assets.h"

#define COUNTS "sinescope_counts"

typedef enum {
    PIPE_NONE,
    PIPE_FLOAT,
    PIPE_LOGIC,
    PIPE_DOUBLE,
    PIPE_SPECIAL,
    PIPE_LOAD,
    PIPE_CONSTANT,
    PIPE_BRANCH,
    PIPE_COUNT
} Pipe;

/* The first that matches. Moves, negations and the like become parts of other instructions. */
static const struct {
    const char *opcodes;
    Pipe pipe;
} PIPES[] = {
    {"^(mov|cvta|ret|bra\\.uni|\\.)|\\.param|^(abs|neg)\\.b?f|^cvt\\.[us]\\d+\\.[us]\\d+$",
     PIPE_NONE},
    {"\\.approx|^cvt.*(\\.f64|\\.r.i\\b)", PIPE_SPECIAL},
    {"^(add|sub|mul|fma|mad|setp|min|max)\\..*f64", PIPE_DOUBLE},
    {"^(add|sub|mul|fma|mad)\\..*f(32|16)", PIPE_FLOAT},
    {"^(ld|st|tex|atom|red)\\.", PIPE_LOAD},
    {"^(bra|brx|call)", PIPE_BRANCH},
    {"", PIPE_LOGIC},
};

/* What each instruction adds, chosen to suit the recording; tests/cost holds them to it. A Hopper
 * multiprocessor has 128 float units, 64 for doubles, 64 for logic and 16 special ones. The last
 * two kinds work beside the rest, until they are what all else waits for. */
static const double SLOTS[PIPE_COUNT] = {
    [PIPE_FLOAT] = 1, [PIPE_LOGIC] = 1,    [PIPE_DOUBLE] = 2.3, [PIPE_SPECIAL] = 2,
    [PIPE_LOAD] = 2,  [PIPE_CONSTANT] = 1, [PIPE_BRANCH] = 1};
static const double SPECIAL_SLOTS = 8, LOGIC_SLOTS = 2, LOOP_SLOTS = 2.5;

/* A rounded division or root is a special instruction and about this many more. */
enum { DIVISION_STEPS = 8 };

typedef struct {
    uint64_t of[PIPE_COUNT];
} Counts;

static void count_instruction(Counts *counts, const PtxFunction *function,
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
    counts->of[PIPES[row].pipe] +=
        PIPES[row].pipe == PIPE_LOGIC && text_matches(opcode, "64$|wide") ? 2 : 1;
    counts->of[PIPE_FLOAT] += text_matches(opcode, "^(sin|cos)\\."); /* the scaling to turns */
}

double recorded_rate(const Results *recorded, const char *name, Pattern pattern) {
    FOR_EACH(const CostRecord, cost, recorded->costs)
        if (g_str_equal(cost->method->name, name))
            return cost->rates[BOUND_ARITHMETIC][pattern].median;
    return 0;
}

/* Constant memory serves a warp one address at a time, as the recorded bare lookup shows. */
static double rate_of(const Results *recorded, const Counts *counts, Pattern pattern) {
    double slots = LOOP_SLOTS;
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        slots += SLOTS[pipe] * (double)counts->of[pipe];
    slots = fmax(slots, SPECIAL_SLOTS * (double)counts->of[PIPE_SPECIAL]);
    slots = fmax(slots, LOGIC_SLOTS * (double)counts->of[PIPE_LOGIC]);
    const double rate = recorded_rate(recorded, "__sinf", PATTERN_RANDOM) * SPECIAL_SLOTS / slots;
    const Pattern spread = pattern == PATTERN_LARGE ? PATTERN_RANDOM : pattern;
    return fmin(rate, recorded_rate(recorded, "unwrapped-constant", spread) /
                          (double)counts->of[PIPE_CONSTANT]);
}

double estimate_straight(const Results *recorded, const PtxFunction *function, unsigned branches,
                         Pattern pattern) {
    Counts counts = {.of = {[PIPE_LOGIC] = branches, [PIPE_BRANCH] = branches}};
    FOR_EACH_VALUE(const PtxInstruction, instruction, function->instructions)
        count_instruction(&counts, function, instruction);
    return rate_of(recorded, &counts, pattern);
}

static bool begins_block(const PtxFunction *function, unsigned index) {
    FOR_EACH_VALUE(const PtxOperand, operand, function->operands)
        if (operand->kind == OPERAND_LABEL && operand->index == index)
            return true;
    const PtxInstruction *instructions = (const PtxInstruction *)function->instructions->data;
    return index == 0 || text_matches(instructions[index - 1].opcode, "^(bra|brx|ret)");
}

/* Code that counts a block goes before its first instruction that has no guard. */
static void add_counters(PtxEdits *edits, const PtxFunction *function) {
    const PtxInstruction *instructions = (const PtxInstruction *)function->instructions->data;
    for (unsigned first = 0, end; first < function->instructions->len; first = end) {
        Counts counts = {0};
        const PtxInstruction *host = NULL;
        for (end = first;
             end < function->instructions->len && (end == first || !begins_block(function, end));
             end++) {
            count_instruction(&counts, function, &instructions[end]);
            if (!host && instructions[end].guard < 0 && *instructions[end].opcode != '.')
                host = &instructions[end];
        }
        g_autoptr(GString) code = g_string_new("{ .reg .b64 %sinescope_n;");
        for (Pipe pipe = PIPE_FLOAT; pipe < PIPE_COUNT; pipe++)
            if (counts.of[pipe])
                g_string_append_printf(
                    code,
                    " ld.global.u64 %%sinescope_n, [" COUNTS
                    "+%zu]; add.u64 %%sinescope_n, %%sinescope_n, %" G_GUINT64_FORMAT
                    "; st.global.u64 [" COUNTS "+%zu], %%sinescope_n;",
                    pipe * sizeof(uint64_t), counts.of[pipe], pipe * sizeof(uint64_t));
        if (host)
            ptx_replace(edits, (PtxSpan){host->span.start, host->span.start}, "%s } ", code->str);
    }
}

static char *with_counters(const PtxModule *ptx) {
    g_autoptr(PtxEdits) edits = ptx_edits_new(ptx);
    ptx_replace(edits, (PtxSpan){ptx->header.end, ptx->header.end},
                "\n.global .align 8 .b8 " COUNTS "[%zu];\n", sizeof(Counts));
    FOR_EACH(const PtxFunction, function, ptx->functions)
        add_counters(edits, function);
    g_autofree char *text = ptx_edited(edits, ptx->span);
    return g_strconcat(text, asset_text("kernels/wrap/count.ptx"), NULL);
}

/* A warp is as slow as its slowest thread, at least. */
static bool estimate_pattern(const Module *module, const Results *recorded, const Method *method,
                             Pattern pattern, Rate *rate, GError **error) {
    g_autofree uint64_t *xs = g_new(uint64_t, PATTERN_INPUTS);
    pattern_fill(method, pattern, xs);
    double slowest = INFINITY;
    for (int lane = 0; lane < WARP; lane++) {
        Counts counts = {0};
        const uint64_t x = xs[lane];
        Launch launch = {"sinescope_count",
                         1,
                         1,
                         .arguments = {BY_VALUE(x)},
                         .variables = &(LentVariable){COUNTS, &counts, sizeof counts},
                         .variable_count = 1};
        g_autoptr(GError) cause = NULL;
        if (module->device->launch(module, &launch, &cause))
            slowest = fmin(slowest, rate_of(recorded, &counts, pattern));
        else if (cause->code != ERROR_FAULT) /* the code need not be meant for these angles */
            return fail(error, cause->code, "%s", cause->message);
    }
    *rate = isfinite(slowest) ? (Rate){slowest, slowest, slowest} : (Rate){0};
    return true;
}

CostRecord *estimate_cost(const Device *device, const Results *recorded, const Method *method,
                          GError **error) {
    const Device *cpu = device->checker;
    g_auto(Prepared) prepared = {0};
    if (!prepare(&prepared, cpu, method, error))
        return NULL;
    g_autofree char *text = with_counters(prepared.ptx);
    const ModuleSource source = {text, prepared.ptx->options, "sinescope_count"};
    g_autoptr(Module) module = prepared_load(&prepared, cpu, method, &source, error);
    g_autoptr(CostRecord) record = cost_record_new(method);
    record->estimated_for = g_strdup(recorded->environment.gpu);
    for (Pattern pattern = 0; pattern < PATTERN_COUNT; pattern++)
        if (!module || !estimate_pattern(module, recorded, method, pattern,
                                         &record->rates[BOUND_ARITHMETIC][pattern], error))
            return NULL;
    return g_steal_pointer(&record);
}

typedef struct {
    const Device *device;
    const Results *recorded;
    const GPtrArray *methods;
    CostRecord **records;
} Estimates;

static bool estimate_one(size_t index, void *data, GError **error) {
    const Estimates *all = data;
    all->records[index] =
        estimate_cost(all->device, all->recorded, all->methods->pdata[index], error);
    return all->records[index] != NULL;
}

bool estimate_all(const Device *device, const GPtrArray *methods, GPtrArray *costs,
                  Progress progress, GError **error) {
    g_autoptr(Results) recorded = recorded_results(error);
    g_autofree CostRecord **records = g_new0(CostRecord *, methods->len);
    Estimates all = {device, recorded, methods, records};
    const bool done =
        recorded &&
        parallel_for(methods->len, (Loop){estimate_one, &all, progress, "estimating"}, error);
    for (guint i = 0; i < methods->len; i++)
        if (records[i])
            g_ptr_array_add(costs, records[i]);
    return done;
}
