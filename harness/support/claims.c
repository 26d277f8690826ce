#include "harness/support/claims.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_LINKS = 40 }; /* in a chain, as in the kernel */

/* A file's name in each use that it has, as an interned string. */
typedef struct {
    const char *input, *output;
} Claim;

static GMutex lock;
static GHashTable *claims; /* by identity_of */

char *link_target(const char *path) {
    char *target = g_strdup(path);
    for (int i = 0; i < MAX_LINKS; i++) {
        g_autofree char *next = g_file_read_link(target, NULL);
        if (!next)
            break;
        g_autofree char *folder = g_path_get_dirname(target);
        g_free(target);
        target = g_path_is_absolute(next) ? g_strdup(next) : g_build_filename(folder, next, NULL);
    }
    return target;
}

/* Where a file would be made. Its missing folders are made first, so `new/..` leads back. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each missing folder */
static char *resolve(const char *path) {
    char *real = realpath(path, NULL);
    g_autofree char *target = link_target(path);
    g_autofree char *folder = g_path_get_dirname(target);
    if (real || g_str_equal(folder, target))
        return real ? real : g_strdup(target);
    g_autofree char *parent = resolve(folder);
    g_autofree char *name = g_path_get_basename(target);
    return g_canonicalize_filename(name, parent);
}

static bool exists(const char *path, struct statx *status) {
    return statx(AT_FDCWD, path, 0, STATX_BASIC_STATS | STATX_BTIME, status) == 0;
}

/* The place of a file that is yet to be made; or a regular file's inode, with its time of birth,
 * since the inode of a deleted file is soon used again; else NULL. */
static char *identity_of(const char *path) {
    struct statx file;
    g_autofree char *place = exists(path, &file) ? NULL : resolve(path);
    if (place && !exists(place, &file))
        return g_steal_pointer(&place);
    return S_ISREG(file.stx_mode)
               ? g_strdup_printf("%u:%u %llu %u", file.stx_dev_major, file.stx_dev_minor,
                                 file.stx_ino, file.stx_btime.tv_nsec)
               : NULL;
}

/* Adds the uses that `more` names to the file's claim. */
static bool add_claim(const char *path, Claim more, bool appends, GError **error) {
    g_autofree char *identity = identity_of(path);
    if (!identity)
        return true;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!claims)
        claims = g_hash_table_new(g_str_hash, g_str_equal);
    Claim *claim = g_hash_table_lookup(claims, identity);
    if (!claim)
        g_hash_table_insert(claims, g_steal_pointer(&identity), claim = g_new0(Claim, 1));
    if (claim->output && more.output && !appends)
        return fail(error, ERROR_INPUT,
                    "the outputs %s and %s are the same file; give one of them another name",
                    claim->output, path);
    claim->input = claim->input ? claim->input : g_intern_string(more.input);
    claim->output = claim->output ? claim->output : g_intern_string(more.output);
    return !claim->input || !claim->output ||
           fail(error, ERROR_INPUT,
                "writing %s would overwrite the input %s; give the output another name",
                claim->output, claim->input);
}

bool claim_input(const char *path, GError **error) {
    return !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           add_claim(path, (Claim){.input = path}, false, error);
}

bool claim_inputs_in(const char *text, const char *pattern, GError **error) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *path = g_match_info_fetch(match, 1);
        g_autofree char *real = resolve(path); /* it may lead through a scratch folder */
        if (!claim_input(real, error))
            return false;
    }
    return true;
}

bool claim_output(const char *path, bool appends, GError **error) {
    return add_claim(path, (Claim){.output = path}, appends, error);
}

bool claims_allow_writing(const char *path, GError **error) {
    return add_claim(path, (Claim){0}, false, error);
}
