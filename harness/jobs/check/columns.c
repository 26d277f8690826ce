#include "harness/jobs/check/columns.h"

enum { LISTED = 30 };

void names_add(Names *names, size_t column, Slice name) {
    g_ptr_array_set_size(names, (int)MAX(names->len, column + 1));
    g_autofree char *earlier = names->pdata[column];
    names->pdata[column] = g_strdup_printf("%s%s%.*s", earlier ? earlier : "", earlier ? "\n" : "",
                                           (int)name.size, name.start);
}

static char *list_columns(size_t count, const Names *names) {
    GString *list = g_string_new(NULL);
    for (size_t c = 0; c < MIN(count, LISTED); c++)
        g_string_append_printf(list, names_at(names, c).size ? "%s%zu '%s'" : "%s%zu%s",
                               c ? ", " : "", c + 1, slice_excerpt(names_at(names, c)).text);
    return g_string_free(g_string_append(list, count > LISTED ? ", ..." : ""), FALSE);
}

static bool is_named(Slice names, const char *word, bool caseless) {
    g_auto(GStrv) lines = g_strsplit(names.start, "\n", -1);
    for (char **line = lines; *line; line++)
        if ((caseless ? g_ascii_strcasecmp : strcmp)(*line, word) == 0)
            return true;
    return !names.size && !*word;
}

bool columns_pick(const char *columns, size_t count, const Names *names,
                  size_t picked[COLUMN_COUNT], GError **error) {
    g_auto(GStrv) words = g_strsplit(columns, ",", -1);
    g_autofree char *list = list_columns(count, names);
    if (g_strv_length(words) != COLUMN_COUNT)
        return fail(error, ERROR_INPUT,
                    "--columns takes two names or numbers, such as x,y or 2,3, not '%s'", columns);
    for (int side = 0; side < COLUMN_COUNT; side++) {
        guint64 number = 0;
        int found =
            g_ascii_string_to_unsigned(g_strstrip(words[side]), 10, 1, count, &number, NULL);
        for (int caseless = 0; caseless <= 1 && names && !found; caseless++) {
            for (size_t c = 0; c < count; c++)
                if (is_named(names_at(names, c), words[side], caseless)) {
                    found++;
                    number = c + 1;
                }
        }
        if (found != 1)
            return fail(error, ERROR_INPUT, "%s column is '%s'; the columns are %s",
                        found ? "more than one" : "no", words[side], list);
        picked[side] = number - 1;
    }
    return picked[COLUMN_X] != picked[COLUMN_Y] ||
           fail(error, ERROR_INPUT, "--columns %s names one column twice", columns);
}

/* The only column whose name has this role, from 1; else 0. */
static size_t only_named(size_t count, const Names *names, Meaning role) {
    size_t found = 0;
    for (size_t c = 0; c < count; c++)
        if (text_meaning(names_at(names, c)) & role) {
            if (found)
                return 0;
            found = c + 1;
        }
    return found;
}

char *columns_advice(size_t count, const Names *names, size_t rows, bool commas) {
    const size_t in = only_named(count, names, MEANS_INPUT);
    const size_t out = only_named(count, names, MEANS_OUTPUT);
    g_autofree char *list = list_columns(count, names);
    g_autofree char *pair = in && out ? g_strdup_printf("%zu,%zu", in, out) : g_strdup("IN,OUT");
    return g_strdup_printf(
        "%s%sThe columns are %s. Pick the input and the output with --columns %s",
        rows == 2 && !names->len
            ? "If one line is the inputs and the other the outputs, put each in [ ]. "
            : "",
        commas && !names->len ? "If it has decimal commas, part it with semicolons. " : "", list,
        pair);
}
