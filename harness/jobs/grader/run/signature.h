/* The entry that an exercise asks for, and whether a kernel is it. */
#pragma once

#include "harness/compile/ptx/module.h"
#include "harness/jobs/grader/run/build.h"

/* The kernel with the entry's name and parameters. Where the code has no entry, *why says what it
 * has instead. An entry that is host code gives NULL either way. */
const PtxFunction *signature_find(const Exercise *exercise, const Build *build,
                                  const PtxModule *ptx, Remark *why);

/* "__global__ void lookupSine(const float *angles, float *results, int n)". */
char *signature_text(const Exercise *exercise);
