/* What the checks found of one solution. */
#pragma once

#include "harness/support/error.h"

/* In the order of their worth as an explanation: the first that fails gives the reason. */
typedef enum {
    CHECK_COMPILE,
    CHECK_SIGNATURE,
    CHECK_UNSUPPORTED, /* sinescope cannot tell */
    CHECK_CONSTANT_MEMORY,
    CHECK_TABLE_COPY,
    CHECK_TABLE_VALUES,
    CHECK_LAUNCH,
    CHECK_TABLE_BOUNDS,
    CHECK_BUFFER_BOUNDS,
    CHECK_RACE,
    CHECK_CRASH,
    CHECK_TIME_LIMIT,
    CHECK_UNWRITTEN,
    CHECK_TABLE_USE,
    CHECK_FORBID,
    CHECK_REQUIRE,
    CHECK_TIGHT,
    CHECK_LOOSE,
    CHECK_OTHER_N,
    CHECK_PARALLEL,
    CHECK_HOST,
    CHECK_GPU,
    CHECK_COUNT
} Check;

/* What there must be for a check to mean anything. One that needs a failure shows only as one. */
enum {
    NEEDS_TABLE = 1 << 0,
    NEEDS_HOST = 1 << 1, /* host code that was run */
    NEEDS_FORBID = 1 << 2,
    NEEDS_REQUIRE = 1 << 3,
    NEEDS_FAILURE = 1 << 4,
};

typedef struct {
    const char *name; /* as `caught_by` and `check` give it; NULL for CHECK_COUNT */
    unsigned needs;
    double weight; /* in the score, unless the exercise says otherwise */
} CheckKind;

extern const CheckKind CHECKS[CHECK_COUNT + 1];

/* The input that shows a failure and its right result, where there is one; and the result given. */
typedef struct {
    bool has_x, has_y;
    double x, y, expected;
} Evidence;

#define NO_EVIDENCE ((Evidence){0})

#define HOST_CHECKED "checked"
#define HOST_NONE "none"

typedef struct {
    char *reasons[CHECK_COUNT]; /* NULL where the check passed or could not run */
    Evidence evidence[CHECK_COUNT];
    bool ran[CHECK_COUNT]; /* far enough to pass */
    bool writes_nothing;
    char *host;         /* HOST_CHECKED, or why the host code was not run; NULL if there is none */
    const char *caveat; /* why the bits that were checked might not be a GPU's, or NULL */
} Verdict;

void verdict_clear(Verdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verdict, verdict_clear)

/* Records a failure, unless that check has one already. Gives false. */
bool verdict_fail(Verdict *verdict, Check check, Evidence evidence, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Sets `host`. */
void verdict_note_host(Verdict *verdict, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Whether there is host code that was not run. */
bool verdict_skipped_host(const Verdict *verdict);

/* The first check that failed; CHECK_COUNT for a pass. */
Check verdict_first(const Verdict *verdict);

/* That check's reason; NULL for a pass. */
const char *verdict_reason(const Verdict *verdict);
