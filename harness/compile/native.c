#include "harness/compile/native.h"

#include "harness/support/assets.h"
#include "harness/support/claims.h"
#include "harness/support/files.h"
#include "harness/support/process.h"

#include <gnu/libc-version.h>

#define FOLDER "harness/compile/native"
#define UNLINKED "undefined (reference|symbol)"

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

/* One run of the compiler. */
typedef struct {
    const Method *method;
    const Scratch *scratch;
    const Dialect *dialect;
    const char *without; /* one of the user's files that is left out, or NULL */
    const char *checker; /* the flag that checks bounds; NULL for the plain build */
    char *printed; /* by the compiler, with the headers that it read; NULL if it did not run */
} Build;

static void build_clear(Build *build) {
    g_free(build->printed);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Build, build_clear)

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

/* In place of a file that is left out: <iostream> adds code to a program that makes no use of it.
 */
static const char *stand_in(const char *path) {
    g_autoptr(GBytes) text = file_read(path, NULL);
    return text && text_matches(g_bytes_get_data(text, NULL), "(?m)^#include *<iostream>")
               ? "<iostream>"
               : "<stddef.h>";
}

static char *source_of(const Build *build, GError **error) {
    const Method *method = build->method;
    const Target target = method->target;
    g_autoptr(GString) source = g_string_new("#include \"" FOLDER "/prelude.h\"\n");
    if (build->dialect->math)
        append_include(source, build->dialect->math, NULL);
    for (char **include = method->includes; include && *include; include++)
        if (!append_include(
                source, g_strcmp0(*include, build->without) ? *include : stand_in(*include), error))
            return NULL;
    g_string_append(source, or_empty(method->source));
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

/* Runs the compiler on these arguments, and sets what it printed. */
static bool run(Build *build, const char *const *arguments, GError **error) {
    const Dialect *dialect = build->dialect;
    const char *chosen = g_getenv(dialect->variable);
    g_auto(GStrv) command = NULL;
    if (!g_shell_parse_argv(chosen && *chosen ? chosen : dialect->command, NULL, &command, NULL))
        return fail(error, ERROR_INPUT, "$%s is no command", dialect->variable);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    const Process process = {(const char *const *)argv, .temporary = build->scratch->path,
                             .seconds = COMPILE_SECONDS, .advice = "--host needs gcc or clang"};
    bool succeeded;
    const char *output = build->printed = process_run(&process, &succeeded, error);
    if (!output || succeeded)
        return output != NULL;
    g_autofree char *messages = text_substitute(
        output,
        "(?m)^(In file included| +) ?from .*\\n|^\\S*/sinescope-\\w+/\\S*: In .*\\n|"
        "^\\.+ .*\\n|^Multiple include guards.*\\n([^\\s:]+\\n)*",
        "");
    const bool starved = text_matches(output, "No space left|out of memory|Killed signal");
    return fail(error, starved ? ERROR_MACHINE : ERROR_INPUT, "%s:\n%.3000s",
                starved                          ? "the compiler ran out of memory or of room"
                : text_matches(output, UNLINKED) ? "the code does not link"
                                                 : "the code does not compile",
                g_strchomp(messages));
}

/* The sanitizer keeps alive what the plain build has shown that nothing needs. At a fixed address,
 * the program is clear of the sanitizer's own memory however widely the kernel scatters others.
 * Sorted by alignment, guarded tables lie side by side: see serve.c. */
#define CHECKING                                                                                   \
    "-fno-sanitize-recover=address,bounds", "-D_GLIBCXX_ASSERTIONS", "-fno-pie", "-no-pie",        \
        "-Wl,--sort-section=alignment,--unresolved-symbols=ignore-all"

/* Flags come last, since they may name libraries and other sources. What nothing calls is dropped,
 * and so need not link. */
static GBytes *compile(Build *build, GError **error) {
    const Method *method = build->method;
    g_auto(GStrv) flags = NULL;
    if (!g_shell_parse_argv(method->flags, NULL, &flags, NULL))
        return fail_null(error, ERROR_INPUT, "the flags have an unclosed quote: %s", method->flags);
    g_autofree char *source = source_of(build, error);
    if (!source || !scratch_write(build->scratch, "method", source, -1, error))
        return NULL;
    g_autofree char *own = scratch_file(build->scratch, "method");
    g_autofree char *server = scratch_file(build->scratch, FOLDER "/serve.c");
    g_autofree char *program = scratch_file(build->scratch, "program");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(
        builder, text_printf("-DSINESCOPE_INPUT=%s", host_type(method->target.input)).text,
        text_printf("-DSINESCOPE_REAL=%s", host_type(method->target.type)).text,
        method->angle ? "-DSINESCOPE_ANGLE=1" : "-DSINESCOPE_ANGLE=0",
        "-Dmain=sinescope_unused_main", "-H", "-ffunction-sections", "-fdata-sections",
        "-Wl,--gc-sections,--build-id=none", "-s", "-o", program, "-x", "c", server, "-x",
        build->dialect->language, own, "-x", "none", NULL);
    for (char **flag = flags; *flag; flag++)
        if (g_strcmp0(*flag, build->without) != 0)
            g_strv_builder_add(builder, *flag);
    if (build->checker)
        g_strv_builder_add_many(builder, build->checker, CHECKING, NULL);
    g_strv_builder_add(builder, "-lm");
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return run(build, (const char *const *)arguments, error) ? file_read(program, error) : NULL;
}

static char *compiler_label(const Build *made) {
    const Dialect *dialect = made->dialect;
    g_auto(Build) build = {.scratch = made->scratch, .dialect = dialect};
    const bool ran = run(&build, (const char *const[]){"-v", NULL}, NULL);
    g_auto(GStrv) parts =
        g_regex_split_simple("(\\w+) version (\\S+)", ran ? build.printed : "", 0, 0);
    const bool known = g_strv_length(parts) > 2;
    return g_strdup_printf("%s %s as %s, glibc %s", known ? parts[1] : dialect->command,
                           known ? parts[2] : "(unknown)", dialect->language[1] ? "C++" : "C",
                           gnu_get_libc_version());
}

/* How far a failed build was from working: 0 if only the linker refused it, and else its errors.
 * Those of a second language say nothing, since the code may not be in it. */
static guint distance(const Build *build, const Dialect *first) {
    if (build->printed && text_matches(build->printed, UNLINKED))
        return 0;
    if (!build->printed || !g_str_equal(build->dialect->language, first->language))
        return G_MAXUINT;
    g_auto(GStrv) parts = g_strsplit(build->printed, " error: ", -1);
    return g_strv_length(parts);
}

/* Takes the first dialect that works. If none does, the error is that of the one that came nearest,
 * and not one that a header of sinescope's choosing caused. */
static GBytes *compile_as_written(Build *build, GError **error) {
    const Dialect *first = DIALECTS;
    bool is_c = text_matches(build->method->flags, "-std=(c|gnu)\\d");
    for (char **include = build->method->includes; include && *include; include++)
        is_c |= g_str_has_suffix(*include, ".c");
    while (is_c && !g_str_equal(first->language, "c"))
        first++;
    g_autoptr(GError) nearest = NULL;
    guint least = G_MAXUINT;
    for (build->dialect = first; build->dialect < DIALECTS + G_N_ELEMENTS(DIALECTS);
         build->dialect++) {
        g_clear_pointer(&build->printed, g_free);
        g_autoptr(GError) cause = NULL;
        GBytes *program = compile(build, &cause);
        if (program)
            return program;
        if (!nearest || distance(build, first) < least) {
            least = distance(build, first);
            g_clear_error(&nearest);
            nearest = g_steal_pointer(&cause);
        }
    }
    g_propagate_error(error, g_steal_pointer(&nearest));
    return NULL;
}

/* A file is used if the program is another without it, or if another file includes it. */
static bool check_used(const Build *made, GBytes *program, char **names, GError **error) {
    for (char **name = names; name && *name; name++) {
        if (!g_file_test(*name, G_FILE_TEST_IS_REGULAR))
            continue;
        g_auto(Build) build = {made->method, made->scratch, made->dialect, .without = *name};
        g_autoptr(GBytes) other = compile(&build, NULL);
        g_autofree char *base = g_path_get_basename(*name);
        g_autofree char *listed = g_strconcat("/", base, "\n", NULL);
        if (other && g_bytes_equal(other, program) && !strstr(build.printed, listed))
            return fail(error, ERROR_INPUT,
                        "nothing of %s is used, and the code calls a library's sine or cosine. If "
                        "yours is under an #if, give its -D in --host-flags. To measure the "
                        "library's, leave the file out",
                        *name);
    }
    return true;
}

/* An unused file misleads only where a library's function may be taken for one of its own. */
static bool check_all_used(const Build *build, GBytes *program, GError **error) {
    g_autoptr(GRegex) symbol = g_regex_new("(sin|cos)(pi)?(f\\d*|l)?\\x00", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) flags = NULL;
    g_shell_parse_argv(build->method->flags, NULL, &flags, NULL);
    return !g_regex_match_full(symbol, g_bytes_get_data(program, NULL),
                               (gssize)g_bytes_get_size(program), 0, 0, NULL, NULL) ||
           (check_used(build, program, build->method->includes, error) &&
            check_used(build, program, flags, error));
}

GBytes *native_build(const Method *method, char **compiler, GBytes **checked, GError **error) {
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch || !asset_extract(FOLDER, scratch->path, error))
        return NULL;
    g_auto(Build) plain = {method, .scratch = scratch};
    g_autoptr(GBytes) program = compile_as_written(&plain, error);
    if (!program || !claim_inputs_in(plain.printed, "^\\.+ (.*)", error) ||
        !check_all_used(&plain, program, error))
        return NULL;
    *compiler = compiler_label(&plain);
    /* The other half of clang's `bounds` traps without a word. */
    g_auto(Build) second = {method, scratch, plain.dialect,
                            .checker = g_str_has_prefix(*compiler, "clang")
                                           ? "-fsanitize=address,array-bounds"
                                           : "-fsanitize=address,bounds"};
    g_autoptr(GError) cause = NULL;
    if (checked)
        *checked = compile(&second, &cause);
    if (cause)
        return fail_null(error, ERROR_MACHINE, CANNOT_CHECK "%s", cause->message);
    return g_steal_pointer(&program);
}
