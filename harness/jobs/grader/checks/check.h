/* The checks, each of which is a function of what was observed; and the goals that they make up. */
#pragma once

#include "harness/compile/nvcc.h"

/* In the order of their worth as an explanation: the first that fails gives the reason. */
typedef enum {
    CHECK_COMPILE,
    CHECK_SIGNATURE,
    CHECK_UNSUPPORTED, /* sinescope cannot tell */
    CHECK_CONSTANT_MEMORY,
    CHECK_TABLE_COPY,
    CHECK_TABLE_VALUES,
    CHECK_LAUNCH,
    CHECK_RESULTS,
    CHECK_HOST,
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
    CHECK_GPU,
    CHECK_COUNT
} Check;

typedef enum {
    GOAL_BUILD,
    GOAL_TABLE,
    GOAL_METHOD,
    GOAL_VALUES,
    GOAL_SAFETY,
    GOAL_THREADS,
    GOAL_COUNT
} GoalKind;

/* The input that shows a failure and its right result, where there is one; and the result given. */
typedef struct {
    bool has_x, has_y;
    double x, y, expected;
} Evidence;

/* What one check found. */
typedef struct {
    enum {
        MARK_NONE, /* it does not apply */
        MARK_PASSED,
        MARK_FAILED,
        MARK_SKIPPED, /* another mistake of the solution's kept it from being judged */
        MARK_UNSEEN,  /* a limit of sinescope's did, and `reason` is a clause that names it */
    } result;
    double share; /* that is right, from 0 to 1; NaN to leave that out of the score */
    char *reason;
    SourceLine where;
    char *example; /* a sentence that goes before the reason, and may name a hidden angle */
    Evidence evidence;
} Mark;

#define PASSED ((Mark){MARK_PASSED, .share = 1})
#define SKIPPED ((Mark){.result = MARK_SKIPPED})
#define LEFT_OUT ((Mark){MARK_SKIPPED, .share = NAN})
#define DOES_NOT_APPLY ((Mark){.result = MARK_NONE})
#define FAILED(place, ...)                                                                         \
    ((Mark){MARK_FAILED, .reason = g_strdup_printf(__VA_ARGS__), .where = (place)})
#define UNSEEN(why) ((Mark){MARK_UNSEEN, NAN, .reason = g_strdup(why)})

typedef struct Observations Observations;

typedef struct {
    const char *name; /* as `caught_by` and `check` give it; NULL for CHECK_COUNT */
    GoalKind goal;
    double weight; /* unless the exercise says otherwise */
    enum { OF_SOURCE, OF_HOST, OF_KERNEL } subject;
    enum { FOR_ALL, FOR_TABLE, FOR_FORBID, FOR_REQUIRE, FOR_FAILURE } applies;
    Mark (*judge)(const Observations *seen, Check check);
    const char *mistake; /* a failure, in a sentence that tells nothing of the tests */
} CheckKind;

extern const CheckKind CHECKS[CHECK_COUNT + 1];
