/* The entry that an exercise asks for, and whether a kernel is it. */
#pragma once

#include "harness/compile/ptx/module.h"
#include "harness/jobs/grader/exercise/exercise.h"

/* "__global__ void lookupSine(const float *angles, float *results, int n)". */
char *signature_text(const Exercise *exercise);

/* The kernel with the entry's name and parameters; or NULL, and the verdict says what there is. */
const PtxFunction *signature_find(const Exercise *exercise, const PtxModule *ptx, Verdict *verdict);
