/* The options that say where results are written. */
#include "harness/cli/options.h"

#include "harness/cli/progress.h"
#include "harness/jobs/check/emit.h"
#include "harness/support/files.h"

#include <sys/stat.h>

const Option OPTION_JSON = {"json", 0, NULL, "print JSON"};
const Option OPTION_OUTPUT = {"output", 'o', "FILE", "write the result to FILE"};

#define OTHER_FORMATS                                                                              \
    "(?i)\\.(csv|tsv|txt|dat|html?|md|xml|ya?ml|svg|png|pdf|xlsx?|docx?|npz|pth?|pkl|h5|mat|"      \
    "parquet|gz|zip|c|h|cuh?|py)$"

/* The file of -o, or NULL. Launched shards share a command line, so each adds its number. */
static char *output_path(const Arguments *arguments) {
    const char *path = option_text(arguments, &OPTION_OUTPUT);
    Placement placement;
    if (!path || !shard_placement(arguments, &placement, NULL) || !placement.launched)
        return g_strdup(path);
    const int stem = (int)(strlen(path) - (g_str_has_suffix(path, ".json") ? strlen(".json") : 0));
    return g_strdup_printf("%.*s.%u%s", stem, path, placement.shard.index, path + stem);
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool options_check_path(const Arguments *arguments, const char *path, GError **error) {
    if (!path)
        return true;
    if (g_str_equal(path, "-"))
        return fail(error, ERROR_INPUT,
                    "'-' is not an output file; give --json, or name /dev/stdout");
    char **const inputs[] = {arguments_operands(arguments), option_list(arguments, &OPTION_INCLUDE),
                             option_list(arguments, &OPTION_INPUTS_FROM),
                             option_list(arguments, &OPTION_INPUTS)};
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        for (char **input = inputs[i]; input && *input; input++)
            if (is_same_file(path, *input))
                return fail(error, ERROR_INPUT,
                            "writing %s would overwrite the input %s; give the output another name",
                            path, *input);
    return file_check_writable(path, error);
}

bool options_check_json_path(const Arguments *arguments, const char *path, GError **error) {
    if (!options_check_path(arguments, path, error))
        return false;
    if (path && emit_form(path) != FORM_TEXT)
        return fail(error, ERROR_INPUT,
                    "%s is the name of an array, but this command writes JSON: name it .json. "
                    "'sinescope eval' writes arrays",
                    path);
    if (path && text_matches(path, OTHER_FORMATS))
        note("warning: %s will hold JSON, whatever its name says", path);
    return true;
}

bool options_check_output(const Arguments *arguments, GError **error) {
    g_autofree char *path = output_path(arguments);
    return options_check_json_path(arguments, path, error);
}

bool options_emit(const Arguments *arguments, const json_t *value, GError **error) {
    g_autofree char *path = output_path(arguments);
    g_autofree char *text = json_text(value);
    progress_clear();
    if (option_given(arguments, &OPTION_JSON))
        fputs(text, stdout);
    return !path || file_write(path, text, -1, error);
}
