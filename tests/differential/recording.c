#include "tests/differential/recording.h"

#include "harness/support/files.h"

enum { HEX_DIGITS = 12 };

Recording *recording_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static bool is_hash(const char *text) {
    return strlen(text) == HEX_DIGITS && strspn(text, "0123456789abcdef") == HEX_DIGITS;
}

Recording *recording_read(const char *path, GError **error) {
    g_autoptr(GBytes) text = file_read(path, error);
    if (!text)
        return NULL;
    g_autoptr(Recording) recording = recording_new();
    g_auto(GStrv) lines = g_strsplit(g_bytes_get_data(text, NULL), "\n", -1);
    for (unsigned i = 0; lines[i]; i++) {
        if (!*g_strchomp(lines[i]) || *lines[i] == '#')
            continue;
        g_auto(GStrv) fields = g_strsplit(lines[i], "\t", 2);
        if (!is_hash(fields[0]) || !fields[1] || !is_hash(fields[1]))
            return fail_null(error, ERROR_INPUT, "line %u of %s is not a key and a digest", i + 1,
                             path);
        g_hash_table_insert(recording, g_strdup(fields[0]), g_strdup(fields[1]));
    }
    return g_steal_pointer(&recording);
}

bool recording_write(Recording *recording, const Device *card, const char *path, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "# %s, driver %s, nvcc %s. Written by `make record-differential`.\n",
                    card->model, card->driver, card->nvcc->version);
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(recording), (GCompareFunc)strcmp);
    for (const GList *key = keys; key; key = key->next)
        g_string_append_printf(text, "%s\t%s\n", (char *)key->data,
                               (char *)g_hash_table_lookup(recording, key->data));
    return file_write(path, text->str, -1, error);
}

static char *short_hash(const char *text, const uint64_t words[POINTS]) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(sum, (const guchar *)text, -1);
    g_checksum_update(sum, (const guchar *)words, POINTS * sizeof *words);
    return g_strndup(g_checksum_get_string(sum), HEX_DIGITS);
}

/* The case is taken alone, so that adding others leaves its key as it is. */
char *recording_key(const Device *device, const char *flags, const Case *item) {
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (void *)item);
    g_autofree char *source = cases_source(alone);
    g_autofree char *text = g_strdup_printf("%s sm_%d %s %s\n%s", device->nvcc->version,
                                            device->arch, flags, item->result->name, source);
    g_autofree uint64_t *inputs = g_new(uint64_t, POINTS);
    for (unsigned i = 0; i < POINTS; i++)
        inputs[i] = case_input(item, 0, i);
    return short_hash(text, inputs);
}

char *recording_digest(const Case *item, const uint64_t *answers) {
    g_autofree uint64_t *canonical = g_new(uint64_t, POINTS);
    for (unsigned i = 0; i < POINTS; i++)
        canonical[i] = value_canonical(item->result, answers[i]);
    return short_hash("", canonical);
}
