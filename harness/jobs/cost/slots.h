/* The time that instructions take on the recording's card. It is counted in issue slots, of which a
 * multiprocessor has one for each float unit. Other units are fewer, so an instruction of theirs
 * takes more. */
#pragma once

#include "harness/compile/ptx/module.h"
#include "harness/results/results.h"

typedef enum {
    PIPE_NONE,
    PIPE_FLOAT,
    PIPE_LOGIC,
    PIPE_WIDE_LOGIC,
    PIPE_DOUBLE,
    PIPE_SPECIAL,
    PIPE_LOAD,
    PIPE_LOCAL,
    PIPE_CONSTANT,
    PIPE_BRANCH,
    PIPE_COUNT
} Pipe;

/* The instructions of one evaluation. */
typedef struct {
    uint64_t of[PIPE_COUNT];
} Counts;

/* The slots of an instruction of each pipe, and those of the timing loop. */
enum { WEIGHT_LOOP = PIPE_COUNT, WEIGHT_COUNT };

/* As `make fit-estimate` fits them to the recording. */
extern const double WEIGHTS[WEIGHT_COUNT];

void count_instruction(Counts *counts, const PtxFunction *function,
                       const PtxInstruction *instruction);

/* The recorded rate of a catalogue method or comparison in the register loop, or 0. */
double recorded_rate(const Results *recorded, const char *name, Pattern pattern);

/* Billions of evaluations a second in that loop. */
double counted_rate(const Results *recorded, const double weights[WEIGHT_COUNT],
                    const Counts *counts, Pattern pattern);
