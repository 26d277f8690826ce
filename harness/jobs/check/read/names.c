#include "harness/jobs/check/read/names.h"

enum { LISTED = 30 };

void names_add(Names *names, size_t column, Slice name) {
    g_ptr_array_set_size(names, (int)MAX(names->len, column + 1));
    g_autofree char *earlier = names->pdata[column];
    names->pdata[column] = g_strdup_printf("%s%s%.*s", earlier ? earlier : "", earlier ? "\n" : "",
                                           (int)name.size, name.start);
}

Slice names_at(const Names *names, size_t column) {
    return slice_of(names && column < names->len ? names->pdata[column] : "");
}

/* How many columns have this name on some line. The last of them goes to *column. */
static size_t count_named(const Names *names, const char *name, bool caseless, size_t *column) {
    size_t found = 0;
    for (size_t c = 0; names && c < names->len; c++) {
        g_auto(GStrv) lines = g_strsplit(names->pdata[c], "\n", -1);
        bool named = !*lines && !*name;
        for (char **line = lines; *line; line++)
            named |= (caseless ? g_ascii_strcasecmp : strcmp)(*line, name) == 0;
        found += named;
        *column = named ? c : *column;
    }
    return found;
}

Excerpt names_title(const Names *names, size_t column) {
    const char *name = names_at(names, column).start;
    Excerpt title = slice_excerpt((Slice){name, strcspn(name, "\n")});
    if (!*title.text || count_named(names, title.text, false, &(size_t){0}) > 1)
        g_snprintf(title.text, sizeof title.text, "column %zu", column + 1);
    return title;
}

char *names_list(const Names *names, size_t count) {
    GString *list = g_string_new(NULL);
    for (size_t c = 0; c < MIN(count, LISTED); c++)
        list_printf(list, names_at(names, c).size ? "%zu '%s'" : "%zu%s", c + 1,
                    slice_excerpt(names_at(names, c)).text);
    return g_string_free(g_string_append(list, count > LISTED ? ", ..." : ""), FALSE);
}

bool names_pick(const Names *names, size_t count, const char *columns, Picks *picks,
                GError **error) {
    g_auto(GStrv) words = g_strsplit(columns, ",", -1);
    g_autofree char *list = names_list(names, count);
    picks->count = g_strv_length(words);
    if (picks->count < 2 || picks->count > 1 + MOST_OUTPUTS)
        return fail(error, ERROR_INPUT,
                    "--columns takes an input and up to %d outputs, by name or number, such as x,y "
                    "or 2,3,4, not '%s'",
                    MOST_OUTPUTS, columns);
    for (size_t i = 0; i < picks->count; i++) {
        guint64 number = 0;
        size_t found =
            g_ascii_string_to_unsigned(g_strstrip(words[i]), 10, 1, count, &number, NULL);
        picks->at[i] = number - 1;
        for (int caseless = 0; caseless <= 1 && !found; caseless++)
            found = count_named(names, words[i], caseless, &picks->at[i]);
        if (found != 1)
            return fail(error, ERROR_INPUT, "%s column is '%s'; the columns are %s",
                        found ? "more than one" : "no", words[i], list);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (picks->at[earlier] == picks->at[i])
                return fail(error, ERROR_INPUT, "--columns %s names one column twice", columns);
    }
    return true;
}

Picks names_suggest(const Names *names, size_t count) {
    Picks picks = {1, {0}};
    size_t inputs = 0;
    for (size_t c = 0; c < count; c++) {
        const Meaning meaning = text_meaning(names_at(names, c));
        if (meaning & MEANS_INPUT && inputs++ == 0)
            picks.at[0] = c;
        if (meaning & MEANS_OUTPUT && picks.count <= MOST_OUTPUTS)
            picks.at[picks.count++] = c;
    }
    return inputs == 1 && picks.count > 1 ? picks : (Picks){0};
}
