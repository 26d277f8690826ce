/* Runs the method on the inputs of a box, and scores them. */
#pragma once

#include "harness/device/program.h"
#include "harness/jobs/prove/assess.h"
#include "harness/results/tally.h"

#define CONTRADICTION                                                                              \
    "a result %s contradicts what the prover derived, so there is no bound. That is a fault in "   \
    "sinescope"

typedef struct Evaluator Evaluator;

/* It borrows all three, and keeps in `worst` the input with the greatest error of each kind. */
Evaluator *evaluator_new(const Domain *domain, Program *program, Witness worst[ERROR_KINDS]);
void evaluator_free(Evaluator *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluator, evaluator_free)

typedef struct {
    unsigned count;
    bool whole;                 /* the inputs were few enough, and all were evaluated */
    double errors[ERROR_KINDS]; /* upper bounds, over those whose result is within LARGEST_RESULT */
    uint64_t first_unbounded;   /* the least magnitude of any other; else that of infinity */
} Evaluation;

/* Fails on a fault, and if a result is not as the analysis of the box says. `found` may be NULL. */
bool evaluator_try(Evaluator *self, const Box *box, const Assessment *found, Evaluation *evaluation,
                   GError **error);

/* Tries some thin parts of a box that has many inputs. */
bool evaluator_sample(Evaluator *self, const Box *box, GError **error);

bool evaluator_finds_empty(Evaluator *self, const Box *box);
