#include "tests/common/run.h"

#include <gio/gio.h>

static char *program_path(const Invocation *invocation) {
    if (invocation->program)
        return g_strdup(invocation->program);
    const char *built = g_getenv("SINESCOPE");
    return g_canonicalize_filename(built ? built : "build/sinescope", NULL);
}

static void change_environment(GSubprocessLauncher *launcher, const char *const *changes) {
    for (; changes && *changes; changes++) {
        g_auto(GStrv) parts = g_strsplit(*changes, "=", 2);
        if (parts[1])
            g_subprocess_launcher_setenv(launcher, parts[0], parts[1], TRUE);
        else
            g_subprocess_launcher_unsetenv(launcher, parts[0]);
    }
}

static char *bytes_text(GBytes *bytes) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return g_strndup(data ? data : "", size);
}

Run *run_program(const Invocation *invocation) {
    g_autoptr(GPtrArray) argv = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(argv, program_path(invocation));
    for (const char *const *arg = invocation->args; arg && *arg; arg++)
        g_ptr_array_add(argv, g_strdup(*arg));
    g_ptr_array_add(argv, NULL);

    const char *typed = invocation->input;
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE |
                                  (typed ? G_SUBPROCESS_FLAGS_STDIN_PIPE : 0));
    g_subprocess_launcher_set_cwd(launcher, invocation->directory);
    change_environment(launcher, invocation->env);

    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocess) child =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)argv->pdata, &error);
    g_assert_no_error(error);
    g_autoptr(GBytes) input = typed ? g_bytes_new(typed, strlen(typed)) : NULL;
    g_autoptr(GBytes) out = NULL;
    g_autoptr(GBytes) err = NULL;
    g_subprocess_communicate(child, input, NULL, &out, &err, &error);
    g_assert_no_error(error);

    Run *run = g_new(Run, 1);
    run->status = g_subprocess_get_if_exited(child) ? g_subprocess_get_exit_status(child)
                                                    : 128 + g_subprocess_get_term_sig(child);
    run->out = bytes_text(out);
    run->err = bytes_text(err);
    return run;
}

void run_free(Run *run) {
    if (!run)
        return;
    g_free(run->out);
    g_free(run->err);
    g_free(run);
}

json_t *run_json(const Run *run) {
    json_error_t fault;
    json_t *value = json_loads(run->out, JSON_REJECT_DUPLICATES, &fault);
    if (!value)
        g_error("stdout is not JSON: %s\nstdout: %s\nstderr: %s", fault.text, run->out, run->err);
    return value;
}

void assert_status(const Run *run, int status) {
    if (run->status != status)
        g_error("status %d, not %d\nstdout: %s\nstderr: %s", run->status, status, run->out,
                run->err);
}

void assert_contains(const char *text, const char *part) {
    if (!text || !strstr(text, part))
        g_error("\"%s\" is not in: %s", part, text ? text : "(null)");
}

json_t *run_for_json(int status, const char *const *args) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)args);
    g_strv_builder_add(builder, "--json");
    g_auto(GStrv) all = g_strv_builder_end(builder);
    g_autoptr(Run) run = run_program(&(Invocation){.args = (const char *const *)all});
    assert_status(run, status);
    return run_json(run);
}

json_t *json_at(const json_t *root, const char *path) {
    g_auto(GStrv) steps = g_strsplit_set(path, "/.", -1);
    json_t *at = (json_t *)root;
    for (char **step = steps; *step; step++)
        at = json_is_array(at) ? json_array_get(at, g_ascii_strtoull(*step, NULL, 10))
                               : json_object_get(at, *step);
    return at;
}

const char *json_text_at(const json_t *root, const char *path) {
    if (!json_is_string(json_at(root, path)))
        g_error("the output has no string at %s", path);
    return json_string_value(json_at(root, path));
}

double json_number_at(const json_t *root, const char *path) {
    if (!json_is_number(json_at(root, path)))
        g_error("the output has no number at %s", path);
    return json_number_value(json_at(root, path));
}

json_t *check_text(int status, const char *text, const char *const *options) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "check", "-", "--json", NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) args = g_strv_builder_end(builder);
    g_autoptr(Run) run =
        run_program(&(Invocation){.args = (const char *const *)args, .input = text});
    assert_status(run, status);
    return run_json(run);
}
