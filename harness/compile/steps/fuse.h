/* Predicts the rewritings by which ptxas changes a result's bits. docs/cpu-backend.md states the
 * rules, and confirm.h holds each prediction to ptxas itself. */
#pragma once

#include "harness/compile/steps/constants.h"

/* What becomes of a step that reads a product. */
typedef struct {
    enum {
        FUSION_NONE,
        FUSION_FMA,
        FUSION_CANCELLED, /* a fused 2a - a is taken for a, its addend but for the sign */
        FUSION_SCALED,    /* (a * b) * 2 is rounded once */
    } kind;
    const Step *product;
    int other;      /* the step's input that is not the product */
    Mode negations; /* MODE_NEGATE_PRODUCT, MODE_NEGATE_ADDEND */
} Fusion;

/* A Fusion for each step. `exception` is NULL, or a product for which the rules are taken to be
 * wrong: it is fused where they would round it, and the reverse. */
Fusion *fusions_predict(const Code *code, const Constants *constants,
                        const PtxInstruction *exception);

/* Whether the step is a product that PTX allows to be fused. */
bool step_is_product(const Constants *constants, const Step *step);

/* These rewrite one step, and all. */
void fusion_apply(Step *step, const Fusion *fusion);
void fusions_apply(Code *code, const Fusion *fusions);
