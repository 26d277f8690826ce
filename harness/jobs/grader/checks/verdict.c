#include "harness/jobs/grader/checks/verdict.h"

/* The results count for most. The first two are conditions of any score. */
const CheckKind CHECKS[CHECK_COUNT + 1] = {
    [CHECK_COMPILE] = {"compile", 0, 0},
    [CHECK_SIGNATURE] = {"signature", 0, 0},
    [CHECK_UNSUPPORTED] = {"unsupported", NEEDS_FAILURE, 0},
    [CHECK_CONSTANT_MEMORY] = {"constant-memory", NEEDS_TABLE, 2},
    [CHECK_TABLE_COPY] = {"table-copy", NEEDS_TABLE | NEEDS_HOST, 12},
    [CHECK_TABLE_VALUES] = {"table-values", NEEDS_TABLE | NEEDS_HOST, 8},
    [CHECK_LAUNCH] = {"launch", NEEDS_HOST, 8},
    [CHECK_TABLE_BOUNDS] = {"table-bounds", NEEDS_TABLE, 2},
    [CHECK_BUFFER_BOUNDS] = {"buffer-bounds", 0, 1},
    [CHECK_RACE] = {"race", 0, 1},
    [CHECK_CRASH] = {"crash", 0, 1},
    [CHECK_TIME_LIMIT] = {"time-limit", 0, 1},
    [CHECK_UNWRITTEN] = {"unwritten", 0, 1},
    [CHECK_TABLE_USE] = {"table-use", NEEDS_TABLE, 6},
    [CHECK_FORBID] = {"forbid", NEEDS_FORBID, 4},
    [CHECK_REQUIRE] = {"require", NEEDS_REQUIRE, 4},
    [CHECK_TIGHT] = {"tight", 0, 6},
    [CHECK_LOOSE] = {"loose", 0, 6},
    [CHECK_OTHER_N] = {"other-n", 0, 1},
    [CHECK_PARALLEL] = {"parallel", 0, 2},
    [CHECK_HOST] = {"host", NEEDS_HOST, 1},
    [CHECK_GPU] = {"gpu", NEEDS_FAILURE, 2},
};

void verdict_clear(Verdict *verdict) {
    for (Check check = 0; check < CHECK_COUNT; check++)
        g_clear_pointer(&verdict->reasons[check], g_free);
    g_clear_pointer(&verdict->host, g_free);
}

void verdict_note_host(Verdict *verdict, const char *format, ...) {
    g_free(verdict->host);
    verdict->host = FORMATTED(format);
}

bool verdict_skipped_host(const Verdict *verdict) {
    return verdict->host && !g_str_equal(verdict->host, HOST_CHECKED);
}

bool verdict_fail(Verdict *verdict, Check check, Evidence evidence, const char *format, ...) {
    if (verdict->reasons[check])
        return false;
    verdict->reasons[check] = FORMATTED(format);
    verdict->evidence[check] = evidence;
    return false;
}

Check verdict_first(const Verdict *verdict) {
    Check check = 0;
    while (check < CHECK_COUNT && !verdict->reasons[check])
        check++;
    return check;
}

const char *verdict_reason(const Verdict *verdict) {
    const Check check = verdict_first(verdict);
    return check < CHECK_COUNT ? verdict->reasons[check] : NULL;
}
