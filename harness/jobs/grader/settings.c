/* The keys of exercise.ini. */
#include "harness/jobs/grader/exercise.h"

#include "harness/support/numbers.h"

typedef struct Key Key;
struct Key {
    const char *name;
    const char *fallback; /* NULL: it must be given */
    bool (*read)(const Key *key, const char *value, Exercise *exercise, GError **error);
    size_t member;      /* its offset in Exercise, for a reader that serves several keys */
    double least, most; /* of a number */
};

static bool parse_number(const Key *key, const char *value, double *number, GError **error) {
    MPFR_DECL_INIT(parsed, 128);
    if (!number_parse(value, parsed, error))
        return false;
    *number = mpfr_get_d(parsed, MPFR_RNDN);
    return (*number >= key->least && *number <= key->most) ||
           fail(error, ERROR_INPUT, "'%s' is not between %g and %g", value, key->least, key->most);
}

static bool read_real(const Key *key, const char *value, Exercise *exercise, GError **error) {
    return parse_number(key, value, G_STRUCT_MEMBER_P(exercise, key->member), error);
}

static bool read_whole(const Key *key, const char *value, Exercise *exercise, GError **error) {
    double number;
    if (!parse_number(key, value, &number, error))
        return false;
    G_STRUCT_MEMBER(int, exercise, key->member) = (int)number;
    return number == trunc(number) || fail(error, ERROR_INPUT, "'%s' is not a whole number", value);
}

/* Names are written into CUDA code, patterns and the export, so they may hold nothing else. */
static bool read_name(const Key *key, const char *value, Exercise *exercise, GError **error) {
    G_STRUCT_MEMBER(char *, exercise, key->member) = g_strdup(value);
    return text_matches(value, "^[A-Za-z_][A-Za-z0-9_]{0,99}$") ||
           fail(error, ERROR_INPUT, "'%s' is not a plain C name", value);
}

static bool read_format(const Key *key, const char *value, Exercise *exercise, GError **error) {
    return read_whole(key, value, exercise, error) &&
           (exercise->format <= SETTINGS_FORMAT ||
            fail(error, ERROR_INPUT, "%d needs a newer sinescope; this one reads format %d",
                 exercise->format, SETTINGS_FORMAT));
}

static bool read_unit(const Key *key G_GNUC_UNUSED, const char *value, Exercise *exercise,
                      GError **error) {
    g_autofree char *word = g_ascii_strdown(value, -1);
    for (const Unit *unit = UNITS; unit < UNITS + UNIT_COUNT; unit++) {
        if (g_str_equal(word, unit->name) ||
            (g_str_has_prefix(word, unit->name) && g_str_has_prefix(unit->title, word)) ||
            g_str_equal(word, unit->title)) {
            exercise->target = target_of(&FUNCTIONS[FN_SIN], &TYPES[TYPE_F32], unit);
            return true;
        }
    }
    return fail(error, ERROR_INPUT, "'%s' is not deg, rad, halfturn or turn", value);
}

static bool read_range(const Key *key G_GNUC_UNUSED, const char *value, Exercise *exercise,
                       GError **error) {
    g_autofree char *text = text_substitute(value, "\\s*(?:\\bto\\b|\\.\\.+|:)\\s*", ":");
    if (!range_parse(text, exercise->target.input, &exercise->range, error))
        return false;
    const double lo = exercise_steps(exercise, bits_value(BINARY32, exercise->range.lo));
    const double hi = exercise_steps(exercise, bits_value(BINARY32, exercise->range.hi));
    if (hi - lo < 2 || hi - lo > MOST_TABLE_ANGLES)
        return fail(error, ERROR_INPUT, "'%s' spans %.6g steps of the table, and must span 2 to %d",
                    value, hi - lo, MOST_TABLE_ANGLES);
    return fmax(-lo, hi) <= 0x1p20 ||
           fail(error, ERROR_INPUT,
                "'%s' reaches past 2^20 steps of the table, where floats are too far apart", value);
}

/* In the order of reading: the range needs the size and the unit. */
static const Key KEYS[] = {
    {"format", "1", read_format, offsetof(Exercise, format), 1, INT32_MAX},
    {"kernel", NULL, read_name, .member = offsetof(Exercise, kernel)},
    {"table", NULL, read_name, .member = offsetof(Exercise, table)},
    {"table-size", NULL, read_whole, offsetof(Exercise, table_size), 16, CONSTANT_TABLE_LIMIT},
    {"unit", NULL, .read = read_unit},
    {"range", NULL, .read = read_range},
    {"table-error", "1e-5", read_real, offsetof(Exercise, table_error), 0, 0.1},
    {"n", "1024", read_whole, offsetof(Exercise, n), 32, 1 << 16},
    {"threads", "256", read_whole, offsetof(Exercise, threads), 32, 1024},
};

enum { KEY_COUNT = G_N_ELEMENTS(KEYS) };

/* Gives what is wrong with a line, or NULL. A setting becomes a group of `given`, with a "value"
 * and a "line". GKeyFile tells no line numbers and lets a key repeat, so it gets one at a time. */
static char *take_line(GKeyFile *given, const char *typed, int number) {
    /* People also type comments after a value, sections, and a colon for the equals sign. */
    g_autofree char *line = g_strstrip(text_substitute(typed, "[#;].*|^\\s*\\[.*", ""));
    g_autofree char *ini = text_substitute(line, "^([^=:]*)[=:]", "[line]\n\\1=");
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!*line)
        return NULL;
    if (!g_key_file_load_from_data(file, ini, (gsize)-1, G_KEY_FILE_KEEP_TRANSLATIONS, NULL))
        return g_strdup_printf("%d: '%.60s' is not of the form key = value", number, line);
    g_auto(GStrv) names = g_key_file_get_keys(file, "line", NULL, NULL);
    g_autofree char *quoted = g_key_file_get_value(file, "line", *names, NULL);
    g_autofree char *value = text_substitute(quoted, "^([\"'])(.*)\\1$", "\\2");
    const char *name = g_strdelimit(*names, "_ ", '-');
    g_autoptr(GString) known = g_string_new(NULL);
    for (int key = 0; key < KEY_COUNT; key++) {
        list_printf(known, "%s", KEYS[key].name);
        if (g_ascii_strcasecmp(name, KEYS[key].name) != 0)
            continue;
        const int earlier = g_key_file_get_integer(given, KEYS[key].name, "line", NULL);
        if (earlier)
            return g_strdup_printf("%d: %s is set on line %d too", number, name, earlier);
        g_key_file_set_value(given, KEYS[key].name, "value", value);
        g_key_file_set_integer(given, KEYS[key].name, "line", number);
        return NULL;
    }
    return g_strdup_printf("%d: unknown key '%.60s'. The keys are %s", number, name, known->str);
}

bool exercise_read_settings(Exercise *exercise, const Source *file, GError **error) {
    g_autoptr(GKeyFile) given = g_key_file_new();
    g_autofree char *first_complaint = NULL;
    g_auto(GStrv) lines = g_strsplit(file->text, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        g_autofree char *complaint = take_line(given, lines[i], i + 1);
        if (!first_complaint)
            first_complaint = g_steal_pointer(&complaint);
    }
    for (int key = 0; key < KEY_COUNT; key++) {
        const char *name = KEYS[key].name;
        g_autofree char *value = g_key_file_get_value(given, name, "value", NULL);
        if (!value && !KEYS[key].fallback)
            return fail(error, ERROR_INPUT, "%s: %s is not set", file->name, name);
        if (!KEYS[key].read(&KEYS[key], value ? value : KEYS[key].fallback, exercise, error))
            return fail_within(error, "%s:%d: %s: ", file->name,
                               g_key_file_get_integer(given, name, "line", NULL), name);
        /* After the format, since a later one explains keys that are unknown here. */
        if (first_complaint)
            return fail(error, ERROR_INPUT, "%s:%s", file->name, first_complaint);
    }
    return true;
}
