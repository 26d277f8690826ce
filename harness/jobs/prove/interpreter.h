/* Runs a method's steps down one path, on data that stand for all the inputs of a box. */
#pragma once

#include "harness/compile/steps/objects.h"
#include "harness/jobs/prove/datum.h"
#include "reference/target.h"

typedef struct Interpreter Interpreter;

/* It borrows the steps. The target's types must be float32 or float64. */
Interpreter *interpreter_new(const MethodSteps *steps, Target target);
void interpreter_free(Interpreter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Interpreter, interpreter_free)

typedef struct {
    const Form *result; /* NULL with a refusal */
    Refusal refusal;
    bool used_lemma;
} Ending;

Ending interpret(Interpreter *self, Path *path, const Form *x);
