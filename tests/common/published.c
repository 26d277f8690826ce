#include "tests/common/published.h"

#include "tests/common/fixtures.h"

GPtrArray *published_rows(const char *name) {
    g_autofree char *path = g_build_filename("tests/data", name, NULL);
    g_autofree char *text = fixture_read(path);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (char **line = lines; *line; line++)
        if (**line && **line != '#')
            g_ptr_array_add(rows, g_strsplit(*line, "\t", -1));
    return rows;
}

void assert_published_digests(const Device *device, uint64_t least, uint64_t most) {
    enum { FLAGS, TYPE, EXPRESSION, RANGE, DIGEST };
    g_autoptr(GPtrArray) rows = published_rows("h100_digests.tsv");
    int checked = 0;
    for (guint i = 0; i < rows->len; i++) {
        char **row = rows->pdata[i];
        g_autoptr(Method) method = method_new(row[EXPRESSION]);
        method->target.input = method->target.type = type_named(row[TYPE]);
        method->native_unit = method->target.unit =
            &UNITS[strstr(row[EXPRESSION], "pi") ? UNIT_HALFTURN : UNIT_RAD];
        method_add_flags(method, g_str_equal(row[FLAGS], "-") ? "" : row[FLAGS]);
        const Range range = fixture_range(row[RANGE], method->target.type);
        const uint64_t points = range_count(method->target.type->format, range);
        if (points < least || points > most)
            continue;
        g_test_message("%s %s on %s", row[FLAGS], row[EXPRESSION], row[RANGE]);
        g_autoptr(SweepRecord) record =
            fixture_sweep(device, method, &(SweepRequest){.range = range});
        g_assert_cmphex(record->tally->total.digest, ==, g_ascii_strtoull(row[DIGEST], NULL, 16));
        checked++;
    }
    g_assert_cmpint(checked, >, 0);
}
