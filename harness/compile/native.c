#include "harness/compile/native.h"

#include "harness/support/assets.h"
#include "harness/support/files.h"
#include "harness/support/process.h"

#include <gnu/libc-version.h>

#define FOLDER "harness/compile/native"

enum { COMPILE_SECONDS = 120 };

/* Code comes as its authors left it, so these are tried in turn. One file counts on <math.h> being
 * there, and another has a static sinf or a float sin that <math.h> forbids. */
typedef struct {
    const char *language, *variable, *command;
    const char *math; /* the header that comes first, or NULL */
} Dialect;

static const Dialect DIALECTS[] = {
    {"c++", "CXX", "c++", "<cmath>"},
    {"c++", "CXX", "c++", NULL},
    {"c", "CC", "cc", "<math.h>"},
    {"c", "CC", "cc", NULL},
};

static const char *host_type(const Type *type) {
    return type == &TYPES[TYPE_F16]    ? "_Float16"
           : type == &TYPES[TYPE_BF16] ? "__bf16"
                                       : type->cuda_name;
}

static bool append_include(GString *source, const char *include, GError **error) {
    if (include_is_system(include)) {
        g_string_append_printf(source, "#include %s\n", include);
        return true;
    }
    g_autoptr(GBytes) readable = file_read(include, error);
    g_autofree char *path = g_canonicalize_filename(include, NULL);
    g_string_append_printf(source, "#include \"%s\"\n", path);
    return readable &&
           (!strpbrk(path, "\"\r\n") ||
            fail(error, ERROR_INPUT, "#include cannot spell %s: give it a plainer name", path));
}

/* The code has lines of its own, so that the compiler's messages quote it as typed. */
static void append_function(GString *source, const Method *method, const char *name,
                            const Type *argument, const char *option, const char *code) {
    g_string_append_printf(source,
                           "SINESCOPE_EXTERN %s sinescope_%s(%s x, int %s) { return\n"
                           "#line 1 \"%s\"\n%s\n;}\n",
                           host_type(method->target.type), name, host_type(argument),
                           method->parameter.name ? method->parameter.name : "sinescope_unused",
                           option, code);
}

static char *source_of(const Method *method, const Dialect *dialect, GError **error) {
    const Target target = method->target;
    g_autoptr(GString) source = g_string_new("#include \"" FOLDER "/prelude.h\"\n");
    if (dialect->math)
        append_include(source, dialect->math, NULL);
    for (char **include = method->includes; include && *include; include++)
        if (!append_include(source, *include, error))
            return NULL;
    if (method->angle)
        append_function(source, method, "angle", target.input, "--angle", method->angle);
    append_function(source, method, "expression", method->angle ? target.type : target.input,
                    "--expr", method->expression);
    g_string_append_printf(source,
                           "SINESCOPE_EXTERN void sinescope_setup(void) {\n"
                           "#line 1 \"--setup\"\n%s\n;}\n",
                           method->host_setup ? method->host_setup : "");
    return g_strdup(source->str);
}

/* Runs the dialect's compiler on these arguments, and gives what it printed if it succeeds. */
static char *run(const Dialect *dialect, const char *const *arguments, const Scratch *scratch,
                 GError **error) {
    const char *chosen = g_getenv(dialect->variable);
    g_auto(GStrv) command = NULL;
    if (!g_shell_parse_argv(chosen && *chosen ? chosen : dialect->command, NULL, &command, NULL))
        return fail_null(error, ERROR_INPUT, "$%s is no command", dialect->variable);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    const Process process = {(const char *const *)argv, .temporary = scratch->path,
                             .seconds = COMPILE_SECONDS, .advice = "--host needs gcc or clang"};
    bool succeeded;
    g_autofree char *output = process_run(&process, &succeeded, error);
    if (!output || succeeded)
        return g_steal_pointer(&output);
    g_autofree char *messages = text_substitute(
        output, "(?m)^(In file included| +) ?from .*\\n|^\\S*/sinescope-\\w+/\\S*: In .*\\n", "");
    const bool starved = text_matches(output, "No space left|out of memory|Killed signal");
    return fail_null(error, starved ? ERROR_MACHINE : ERROR_INPUT, "%s:\n%.3000s",
                     starved ? "the compiler ran out of memory or of room"
                             : "the code does not compile",
                     g_strchomp(messages));
}

/* Flags come last, since they may name libraries and other sources. */
static GBytes *compile(const Method *method, const Dialect *dialect, const Scratch *scratch,
                       GError **error) {
    g_auto(GStrv) flags = NULL;
    if (!g_shell_parse_argv(method->flags, NULL, &flags, NULL))
        return fail_null(error, ERROR_INPUT, "the flags have an unclosed quote: %s", method->flags);
    g_autofree char *source = source_of(method, dialect, error);
    if (!source || !scratch_write(scratch, "method", source, -1, error))
        return NULL;
    g_autofree char *own = scratch_file(scratch, "method");
    g_autofree char *server = scratch_file(scratch, FOLDER "/serve.c");
    g_autofree char *program = scratch_file(scratch, "program");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(
        builder, text_printf("-DSINESCOPE_INPUT=%s", host_type(method->target.input)).text,
        text_printf("-DSINESCOPE_REAL=%s", host_type(method->target.type)).text,
        method->angle ? "-DSINESCOPE_ANGLE=1" : "-DSINESCOPE_ANGLE=0",
        "-Dmain=sinescope_unused_main", "-s", "-o", program, "-x", "c", server, "-x",
        dialect->language, own, "-x", "none", NULL);
    g_strv_builder_addv(builder, (const char **)flags);
    g_strv_builder_add(builder, "-lm");
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autofree char *printed = run(dialect, (const char *const *)arguments, scratch, error);
    return printed ? file_read(program, error) : NULL;
}

static char *compiler_label(const Dialect *dialect, const Scratch *scratch) {
    g_autofree char *banner = run(dialect, (const char *const[]){"-v", NULL}, scratch, NULL);
    g_auto(GStrv) parts = g_regex_split_simple("(\\w+) version (\\S+)", banner ? banner : "", 0, 0);
    const bool known = g_strv_length(parts) > 2;
    return g_strdup_printf("%s %s as %s, glibc %s", known ? parts[1] : dialect->command,
                           known ? parts[2] : "(unknown)", dialect->language[1] ? "C++" : "C",
                           gnu_get_libc_version());
}

GBytes *native_build(const Method *method, char **compiler, GError **error) {
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch || !asset_extract(FOLDER, scratch->path, error))
        return NULL;
    bool only_c = false;
    for (char **include = method->includes; include && *include; include++)
        only_c |= g_str_has_suffix(*include, ".c");
    g_autoptr(GError) first = NULL;
    for (const Dialect *dialect = DIALECTS; dialect < DIALECTS + G_N_ELEMENTS(DIALECTS);
         dialect++) {
        if (only_c && !g_str_equal(dialect->language, "c"))
            continue;
        GBytes *program = compile(method, dialect, scratch, first ? NULL : &first);
        if (program) {
            *compiler = compiler_label(dialect, scratch);
            return program;
        }
    }
    g_propagate_error(error, g_steal_pointer(&first));
    return NULL;
}
