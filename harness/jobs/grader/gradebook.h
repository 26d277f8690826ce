/* Grades submissions, each by itself and on all cores. */
#pragma once

#include "harness/jobs/grader/checks/verdict.h"
#include "harness/support/parallel.h"

typedef struct {
    const char *file; /* borrowed */
    Verdict *verdict;
    char *unconfirmed; /* why one that was to run on the card as well did not; else NULL */
} Grade;

typedef struct {
    const Exercise *exercise;
    const Device *device;
    size_t count;
    Grade grades[];
} Gradebook;

#define FOR_EACH_GRADE(grade, book)                                                                \
    for (const Grade *(grade) = (book)->grades; (grade) < (book)->grades + (book)->count; (grade)++)

/* Nothing that a submission does makes this fail. It borrows the submissions' names. */
Gradebook *gradebook_new(const Exercise *exercise, const Suite *suite, const Device *device,
                         const GPtrArray *submissions, Progress progress, GError **error);
void gradebook_free(Gradebook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gradebook, gradebook_free)

size_t gradebook_count(const Gradebook *book, Outcome outcome);

/* The reason, and then what every output says beside it: that host code was ignored, and any caveat
 * about the last bits. "" if there is nothing. */
char *grade_words(const Gradebook *book, const Grade *grade);
