/* What the checks found wrong with one solution. */
#pragma once

#include "harness/support/error.h"

/* In the order of their worth as an explanation: the first that fails gives the reason. */
typedef enum {
    CHECK_COMPILE,
    CHECK_SIGNATURE,
    CHECK_UNSUPPORTED,
    CHECK_CONSTANT_MEMORY,
    CHECK_TABLE_BOUNDS,
    CHECK_BUFFER_BOUNDS,
    CHECK_CRASH,
    CHECK_TIME_LIMIT,
    CHECK_UNWRITTEN,
    CHECK_TABLE_USE,
    CHECK_TIGHT,
    CHECK_LOOSE,
    CHECK_OTHER_N,
    CHECK_GPU,
    CHECK_COUNT
} Check;

/* As `caught_by` and `check` give them. Ends with NULL. */
extern const char *const CHECK_NAMES[CHECK_COUNT + 1];

/* The input that shows a failure, where there is one, and its result, where there is one. */
typedef struct {
    bool has_x, has_y;
    float x, y;
} Evidence;

typedef struct {
    char *reasons[CHECK_COUNT]; /* NULL where the check passed or could not run */
    Evidence evidence[CHECK_COUNT];
    const char *caveat; /* why the bits that were checked might not be a GPU's, or NULL */
} Verdict;

void verdict_clear(Verdict *verdict);

/* Records a failure, unless that check has one already. Gives false. */
bool verdict_fail(Verdict *verdict, Check check, Evidence evidence, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

#define NO_EVIDENCE ((Evidence){0})

/* The first check that failed; CHECK_COUNT for a pass. */
Check verdict_first(const Verdict *verdict);

/* That check's reason; NULL for a pass. */
const char *verdict_reason(const Verdict *verdict);
