/* Scratch folders and output files. */
#pragma once

#include "harness/support/error.h"

/* A private temporary folder, removed with all in it when freed or when a signal ends the run. */
typedef struct {
    char *path;
} Scratch;

Scratch *scratch_new(GError **error);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

/* Removes every scratch folder that is still there. For a run that is about to be ended. */
void scratch_remove_all(void);

/* The path of `name` in the folder. */
char *scratch_file(const Scratch *scratch, const char *name);

/* Writes `size` bytes, or a string where size is -1, to `name` in the folder. */
bool scratch_write(const Scratch *scratch, const char *name, const void *data, gssize size,
                   GError **error);

/* A whole file, which is claimed as an input. A zero byte follows its data. */
GBytes *file_read(const char *path, GError **error);

/* Whether a path that has no links is `folder`, which may have some, or lies below that. */
bool path_is_within(const char *real, const char *folder);

/* Fails now if file_write to `path` plainly would, so that long work is not lost. */
bool file_check_writable(const char *path, GError **error);

/* The same, and claims it as one of the run's outputs. */
bool file_claim_output(const char *path, GError **error);

/* Replaces `path` all at once, making its folder if need be: an earlier file stays whole if this
 * fails or is interrupted. Size -1 means a string. */
bool file_write(const char *path, const void *data, gssize size, GError **error);
