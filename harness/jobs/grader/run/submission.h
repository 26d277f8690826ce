/* What was handed in: one student's files, and nobody else's. */
#pragma once

#include "harness/jobs/grader/exercise/exercise.h"

/* One row of a grade book. */
typedef struct {
    char *path;
    bool student; /* it is all of one student's work, a file or a folder; else one source file */
    bool named;   /* by the user and not found in a folder, so it may be a link to anywhere */
} Submission;

/* The submissions that these names stand for. With `students`, each is a folder, and each of its
 * entries is one. Otherwise a folder stands for each .cu file and archive in it or below it, and
 * `skipped` gets the names of its other files that may be code. Fails for a name that cannot be
 * read, which is no reason to fail a student. The array frees its items. */
GPtrArray *submissions_list(const char *const *names, bool students, GPtrArray *skipped,
                            GError **error);

/* A list of one: the file or folder as one student's work. It need not exist. */
GPtrArray *submissions_one(const char *path);

/* Adds the sorted paths of a folder's entries; with `deep`, of the files in it and below it. */
bool folder_list(const char *folder, bool deep, GPtrArray *paths, GError **error);

#define ARCHIVE_NAME "(?i)\\.(zip|tar|tgz|gz|bz2|xz|zst|7z|rar)$"
#define UNPACK_IT "is an archive: unpack it, and grade the .cu files in it"
