/* A card's answers to the cases, kept so that a machine without one can check the CPU against them.
 * A case is filed under a hash of all that decides its answers, so one that has changed since, or
 * that another nvcc compiles, is simply not found. */
#pragma once

#include "harness/device/device.h"
#include "tests/differential/cases.h"

typedef GHashTable Recording; /* from a case's key to the digest of its answers */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, g_hash_table_unref)

Recording *recording_new(void);

/* Fails if the file cannot be read, or has a line that is neither an entry nor a # comment. */
Recording *recording_read(const char *path, GError **error);

/* The file's first line names the card that answered. */
bool recording_write(Recording *recording, const Device *card, const char *path, GError **error);

/* The key of a case as this device's nvcc compiles it, with these flags. */
char *recording_key(const Device *device, const char *flags, const Case *item);

/* The digest of a case's POINTS answers. As for value_same, all NaNs count as one. */
char *recording_digest(const Case *item, const uint64_t *answers);
