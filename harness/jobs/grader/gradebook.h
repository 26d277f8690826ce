/* Grades submissions, and writes the grades for other programs. */
#pragma once

#include "harness/jobs/grader/checks/score.h"
#include "harness/jobs/grader/class.h"

typedef struct {
    const char *file; /* borrowed */
    Verdict verdict;
    Marking marking;
} Grade;

typedef struct {
    const Exercise *exercise;
    const Device *device;
    GPtrArray *caveats; /* strings: what was meant to run on the card as well, and did not */
    bool card_lost;
    size_t count;
    Grade grades[];
} Gradebook;

/* Nothing that a submission does makes this fail. */
Gradebook *gradebook_new(const Exercise *exercise, const Suite *suite, const Device *device,
                         const char *const *files, Progress progress, GError **error);
void gradebook_free(Gradebook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gradebook, gradebook_free)

size_t gradebook_count(const Gradebook *book, Outcome outcome);

/* What every output says beside a grade's reason: that host code was not run, and any caveat about
 * the last bits. "" if there is nothing. */
char *grade_notes(const Grade *grade);

json_t *gradebook_json(const Gradebook *book);
char *gradebook_csv(const Gradebook *book);
char *gradebook_junit(const Gradebook *book);

/* Gradescope's results.json for the first submission, out of so many points. */
char *gradebook_gradescope(const Gradebook *book, double points);
