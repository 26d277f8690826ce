/* Each register that may hold a product gets two more, which always hold its factors: those of the
 * product, or else its value and 1. A sum that reads it becomes an fma of the two. */
#include "harness/compile/steps/fuse_all.h"

#include "harness/compile/steps/fuse.h"

/* In `factors`, for each register, is the first of its two; the kind is VALUE_NONE without any. */
static Value factor(const Value *factors, Value of, unsigned which) {
    Value found = of.kind == VALUE_REGISTER ? factors[of.index] : (Value){0};
    found.index += which;
    return found;
}

static bool hands_on(const Value *factors, const Step *step) {
    const Value from = factor(factors, step->inputs[0], 0);
    return from.kind && (step->role == ROLE_NEG
                             ? step->type == from.type
                             : step->kind == STEP_MOVE &&
                                   ptx_type_width(step->output.type) == ptx_type_width(from.type));
}

static Value *add_factors(Code *code, const Constants *constants) {
    Value *factors = g_new0(Value, code->registers->len);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_VALUE(const Step, step, code->steps) {
            const bool product = step_is_product(constants, step);
            if ((!product && !hands_on(factors, step)) || factors[step->output.index].kind)
                continue;
            const PtxType type = product ? step->type : factors[step->inputs[0].index].type;
            factors[step->output.index] =
                (Value){VALUE_REGISTER, type, .index = code->registers->len};
            g_array_append_vals(code->registers, (PtxType[]){type, type}, 2);
            changed = true;
        }
    }
    return factors;
}

static void fuse_sum(const Value *factors, Step *sum) {
    if (!sum->fusable || (sum->role != ROLE_ADD && sum->role != ROLE_SUB))
        return;
    const int side = factor(factors, sum->inputs[1], 0).type == sum->type;
    const Value product = sum->inputs[side];
    if (factor(factors, product, 0).type != sum->type)
        return;
    const Step both = {.inputs = {factor(factors, product, 0), factor(factors, product, 1)}};
    const Mode negations = sum->role == ROLE_ADD ? 0
                           : side                ? MODE_NEGATE_PRODUCT
                                                 : MODE_NEGATE_ADDEND;
    fusion_apply(sum, &(Fusion){FUSION_FMA, &both, !side, negations});
}

/* Appends the step, and those that keep its output's factors. A product's inputs are copies. */
static void rewrite(GArray *steps, const Value *factors, const Constants *constants, Step step) {
    const Value first = factor(factors, step.output, 0);
    Step moves[2] = {{STEP_MOVE, step.instruction, first, .inputs = {step.output}},
                     {STEP_MOVE, step.instruction, factor(factors, step.output, 1),
                      .inputs = {first.kind ? constant_one(first.type) : first}}};
    moves[0].inputs[0].type = first.type;
    if (step_is_product(constants, &step) && step.type == first.type) {
        moves[0].inputs[0] = step.inputs[0];
        moves[1].inputs[0] = step.inputs[1];
    } else if (hands_on(factors, &step) && factors[step.inputs[0].index].type == first.type) {
        moves[0] = step;
        moves[0].output = first;
        moves[0].inputs[0] = factor(factors, step.inputs[0], 0);
        moves[1].inputs[0] = factor(factors, step.inputs[0], 1);
    }
    fuse_sum(factors, &step);
    g_array_append_val(steps, step);
    g_array_append_vals(steps, moves, first.kind ? 2 : 0);
}

void fuse_all(Code *code, const Constants *constants) {
    g_autofree Value *factors = add_factors(code, constants);
    g_autoptr(GArray) old = code->steps;
    g_autofree unsigned *places = g_new(unsigned, old->len);
    code->steps = g_array_new(FALSE, FALSE, sizeof(Step));
    FOR_EACH_VALUE(const Step, step, old) {
        places[step_index] = code->steps->len;
        rewrite(code->steps, factors, constants, *step);
    }
    FOR_EACH_VALUE(Step, step, code->steps)
        if (step->kind == STEP_BRANCH)
            step->target = places[step->target];
}
