#include "harness/jobs/grader/run/build.h"

#include "harness/jobs/grader/exercise/values.h"

/* The name of a submission's host function where the entry is a kernel. */
#define SOLVE "solve"

/* argv[i], argv + 1 or getopt(argc, argv), but not the parameter `char *argv[]`, nor argv[0]. */
#define READS_ARGUMENTS "\\bargv\\s*(\\[(?!\\s*0?\\s*\\])|\\+)|\\bargc\\s*,\\s*argv\\b"

typedef struct {
    const Exercise *exercise;
    const Source *source;
    const char *user_files[2];
} Context;

/* The code goes to nvcc as text. Its path only tells where its own headers are. */
static Context context_of(const Exercise *exercise, const Source *source) {
    return (Context){
        exercise, source, {text_matches(source->text, "#\\s*include\\s*\"") ? source->path : NULL}};
}

static Compilation compilation_of(const Context *context, const char *text, const char *flags) {
    return (Compilation){text,          context->user_files, flags,
                         EXERCISE_ARCH, COMPILE_SECONDS,     .confined = true};
}

/* The settings as macros, so that an author's solutions can follow them. */
static GString *settings_macros(const Exercise *exercise) {
    GString *text = g_string_new(NULL);
    g_string_append_printf(
        text, "#define EXERCISE_ENTRY %s\n#define EXERCISE_COSINE %d\n#define EXERCISE_TURN %a\n",
        exercise->entry, !exercise->target.fn->odd, unit_turn(exercise->target.unit));
    if (exercise->table)
        g_string_append_printf(text,
                               "#define EXERCISE_TABLE %s\n#define EXERCISE_TABLE_SIZE %d\n#define "
                               "EXERCISE_SCALE %a%s\n",
                               exercise->table, exercise->table_size,
                               exercise_round(exercise, exercise_steps(exercise, 1)),
                               format_is_wide(exercise_format(exercise)) ? "" : "f");
    return text;
}

enum { WITH_PRELUDE = 1, WITH_TABLE = 2 };

static GString *text_with(const Context *context, unsigned extras) {
    const Exercise *exercise = context->exercise;
    GString *text = settings_macros(exercise);
    if (extras & WITH_PRELUDE)
        g_string_append_printf(text, "#line 1 \"prelude\"\n%s\n", exercise->prelude->text);
    if (extras & WITH_TABLE) {
        g_autofree char *table = exercise_table_declaration(exercise);
        g_string_append_printf(text, "%s;\n", table);
    }
    g_string_append_printf(text, "#line 1 \"" STAND_IN "\"\n%s\n", context->source->text);
    return text;
}

/* A bare kernel gets the table if it lacks that, and the prelude unless it declares the same things
 * itself. Failing all that, the error is of the fullest text. */
static bool build_bare(Build *build, const Context *context, const Nvcc *nvcc, unsigned extras,
                       GError **error) {
    const Exercise *exercise = context->exercise;
    g_free(build->text);
    build->text = g_string_free(text_with(context, extras), FALSE);
    g_autoptr(GError) cause = NULL;
    const Compilation compilation = compilation_of(context, build->text, exercise->flags);
    if ((build->ptx = nvcc_ptx(nvcc, &compilation, &cause)))
        return true;
    g_autofree char *undefined =
        g_strdup_printf("identifier \"%s\" is undefined", exercise->table ? exercise->table : "");
    if (!(extras & WITH_TABLE) && strstr(cause->message, undefined))
        return build_bare(build, context, nvcc, extras | WITH_TABLE, error);
    if (cause->code == ERROR_INPUT && extras & WITH_PRELUDE) {
        g_autoptr(GError) other = NULL;
        if (build_bare(build, context, nvcc, 0, &other) || other->code != ERROR_INPUT)
            return !other || fail(error, other->code, "%s", other->message);
    }
    return fail(error, cause->code, "%s", cause->message);
}

/* Whether it reads the table, and nothing in it could be a declaration of that. This only spares a
 * compilation that would fail. */
static bool plainly_lacks_table(const Exercise *exercise, const Source *source) {
    if (!exercise->table)
        return false;
    g_autofree char *all =
        g_strconcat(source->text, exercise->prelude ? exercise->prelude->text : "", NULL);
    g_autofree char *read = g_strdup_printf("(?m)^[^/\\n]*=[^/\\n]*\\b%s\\[", exercise->table);
    g_autofree char *declared =
        g_strdup_printf("__(constant|shared)__|/\\*|#\\s*(if|include\\s*\")|[\\w*&,>]\\s*\\b%s\\b",
                        exercise->table);
    return text_matches(source->text, read) && !text_matches(all, declared);
}

/* The source, less its comments and strings. */
static char *code_of(const Source *source) {
    return text_substitute(
        source->text, "(?s)//[^\\n]*|/\\*.*?\\*/|\"(\\\\.|[^\"\\\\\\n])*+\"|'(\\\\.|[^'\\\\\\n])'",
        " ");
}

/* Whether the code defines a host function of this name. */
static bool defines(const char *code, const char *name) {
    g_autofree char *host = text_substitute(code, "__(global|device)__[^;{]*", " ");
    g_autofree char *pattern = g_strdup_printf("\\b%s\\s*\\([^;{]*\\{", name);
    return text_matches(host, pattern);
}

static void append_entry(GString *text, const Exercise *exercise) {
    const Signature *signature = &exercise->signature;
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (unsigned i = 0; i < signature->count; i++) {
        if (signature->order[i] == TAKES_COUNT)
            list_printf(arguments, "sinescope_count");
        else
            list_printf(arguments, "(%s *)sinescope_buffers[%d]", exercise->target.type->cuda_name,
                        signature->order[i]);
    }
    g_string_append_printf(text,
                           "#define SINESCOPE_SOLVE %s\n#define SINESCOPE_ARGUMENTS %s\n#include "
                           "\"kernels/wrap/entry.cuh\"\n",
                           exercise->solve ? exercise->entry : SOLVE, arguments->str);
}

/* A whole program is compiled as it stands, since nvcc alone must take it. */
static bool build_whole(Build *build, const Context *context, const Nvcc *nvcc, Verdict *verdict,
                        GError **error) {
    GString *text = text_with(context, 0);
    if (!build->own_main)
        append_entry(text, context->exercise);
    build->text = g_string_free(text, FALSE);
    g_autoptr(GError) cause = NULL;
    const Compilation compilation = compilation_of(context, build->text, context->exercise->flags);
    build->host = host_build(nvcc, &compilation, !build->own_main, &build->ptx, &cause);
    if (cause && (cause->code != ERROR_UNSUPPORTED || !build->ptx))
        return fail(error, cause->code, "%s", cause->message);
    if (cause)
        verdict_note_host(verdict, "%s", cause->message);
    return true;
}

bool build_solution(Build *build, const Exercise *exercise, const Nvcc *nvcc, const Source *source,
                    bool host, Verdict *verdict, GError **error) {
    const Context context = context_of(exercise, source);
    g_autofree char *code = code_of(source);
    build->own_main = !exercise->solve && defines(code, "main");
    build->reads_arguments = build->own_main && text_matches(code, READS_ARGUMENTS);
    const bool whole = exercise->solve ? defines(code, exercise->entry) ||
                                             strstr(code, "EXERCISE_ENTRY") || context.user_files[0]
                                       : build->own_main || defines(code, SOLVE);
    if (whole && host)
        return build_whole(build, &context, nvcc, verdict, error);
    if (whole)
        verdict_note_host(verdict, "the exercise ignores host code");
    return build_bare(build, &context, nvcc,
                      (exercise->prelude ? WITH_PRELUDE : 0) |
                          (plainly_lacks_table(exercise, source) ? WITH_TABLE : 0),
                      error);
}

void build_clear(Build *build) {
    g_free(build->ptx);
    g_free(build->text);
    g_clear_pointer(&build->host, host_free);
}

char *build_unoptimised(const Build *build, const Exercise *exercise, const Nvcc *nvcc,
                        const Source *source, GError **error) {
    const Context context = context_of(exercise, source);
    g_autofree char *flags = g_strconcat("-G ", exercise->flags, NULL);
    const Compilation compilation = compilation_of(&context, build->text, flags);
    return nvcc_ptx(nvcc, &compilation, error);
}
