/* Grades submissions, and writes the grades for other programs. */
#pragma once

#include "harness/jobs/grader/class.h"

typedef struct {
    const char *file; /* borrowed */
    Verdict verdict;
} Grade;

typedef struct {
    const Exercise *exercise;
    const Device *device;
    GPtrArray *caveats; /* strings: what was meant to run on the card as well, and did not */
    bool card_lost;
    size_t count;
    Grade grades[];
} Gradebook;

/* Fails unless each is a file that can be read. A mistyped name is no reason to fail a student. */
bool gradebook_check_files(const char *const *files, GError **error);

/* Nothing that a submission does makes this fail. */
Gradebook *gradebook_new(const Exercise *exercise, const Suite *suite, const Device *device,
                         const char *const *files, Progress progress, GError **error);
void gradebook_free(Gradebook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gradebook, gradebook_free)

size_t gradebook_passes(const Gradebook *book);

json_t *gradebook_json(const Gradebook *book);
char *gradebook_csv(const Gradebook *book);
