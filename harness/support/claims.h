/* Keeps a run from writing over a file that it reads, or over another of its outputs. Each file is
 * claimed for its use, and whichever claim comes second fails. Any name of a file is that file.
 * Devices and pipes are never claimed, since nothing of them can be lost. */
#pragma once

#include "harness/support/error.h"

/* For a file that is read, here or by another program. One that does not exist is passed over. */
bool claim_input(const char *path, GError **error);

/* That for each path in `text` that the first group of a regular expression matches. */
bool claim_inputs_in(const char *text, const char *pattern, GError **error);

/* Where writing `appends`, as to standard output, several outputs may share the file. */
bool claim_output(const char *path, bool appends, GError **error);

/* Fails for a file with both claims, so that it is kept even if the second one's failure was not
 * passed on. */
bool claims_allow_writing(const char *path, GError **error);

/* Where a chain of links ends, even if nothing is there yet. */
char *link_target(const char *path);
