#include "harness/jobs/grader/checks/score.h"

const char *const OUTCOME_NAMES[] = {"pass", "fail", "ungraded"};

static bool bears(const Exercise *exercise, const Verdict *verdict, Check check) {
    const unsigned has = (exercise->table ? NEEDS_TABLE : 0) |
                         (verdict->host && !verdict_skipped_host(verdict) ? NEEDS_HOST : 0) |
                         (exercise->forbid ? NEEDS_FORBID : 0) |
                         (exercise->require ? NEEDS_REQUIRE : 0);
    return verdict->reasons[check] || !(CHECKS[check].needs & ~has);
}

/* Each check counts by its weight. A file that does not compile, has no entry or writes no result
 * passes none that count. */
Marking marking_of(const Exercise *exercise, const Verdict *verdict) {
    const Check first = verdict_first(verdict);
    const bool worthless = first <= CHECK_SIGNATURE || verdict->writes_nothing;
    Marking marking = {.outcome = first == CHECK_COUNT         ? OUTCOME_PASS
                                  : first == CHECK_UNSUPPORTED ? OUTCOME_UNGRADED
                                                               : OUTCOME_FAIL};
    double total = 0;
    double earned = 0;
    for (Check check = 0; check < CHECK_COUNT; check++) {
        if (!bears(exercise, verdict, check))
            continue;
        const char *reason = verdict->reasons[check];
        const bool skipped = !reason && first < CHECK_COUNT &&
                             (!verdict->ran[check] || (worthless && check > CHECK_SIGNATURE));
        const bool passed = !reason && !skipped;
        marking.marks[marking.count++] =
            (Mark){check, passed, skipped,
                   reason    ? reason
                   : skipped ? "Not judged, because of another check's failure."
                             : "",
                   exercise->weights[check]};
        total += exercise->weights[check];
        earned += passed ? exercise->weights[check] : 0;
    }
    for (size_t i = 0; i < marking.count; i++)
        marking.marks[i].share = total ? marking.marks[i].share / total : 0;
    marking.score = marking.outcome == OUTCOME_UNGRADED ? NAN
                    : marking.outcome == OUTCOME_PASS   ? 1
                    : worthless || !total               ? 0
                                                        : earned / total;
    return marking;
}
