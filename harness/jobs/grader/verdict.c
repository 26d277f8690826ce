#include "harness/jobs/grader/verdict.h"

const char *const CHECK_NAMES[CHECK_COUNT + 1] = {
    [CHECK_COMPILE] = "compile",
    [CHECK_SIGNATURE] = "signature",
    [CHECK_UNSUPPORTED] = "unsupported",
    [CHECK_CONSTANT_MEMORY] = "constant-memory",
    [CHECK_TABLE_BOUNDS] = "table-bounds",
    [CHECK_BUFFER_BOUNDS] = "buffer-bounds",
    [CHECK_CRASH] = "crash",
    [CHECK_TIME_LIMIT] = "time-limit",
    [CHECK_UNWRITTEN] = "unwritten",
    [CHECK_TABLE_USE] = "table-use",
    [CHECK_TIGHT] = "tight",
    [CHECK_LOOSE] = "loose",
    [CHECK_OTHER_N] = "other-n",
    [CHECK_GPU] = "gpu",
};

void verdict_clear(Verdict *verdict) {
    for (Check check = 0; check < CHECK_COUNT; check++)
        g_clear_pointer(&verdict->reasons[check], g_free);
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
