/* What confined host code and a confined compiler cannot do. */
#include "harness/device/host/session.h"
#include "harness/support/process.h"
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { NOBODY = 65534 };

/* By guards.cu's n. Those that take seconds are tried only once. */
static const struct {
    int ending;
    const char *denied, *why;
    bool slow;
} CASES[] = {
    {HOST_ENDED, .denied = "a file"},
    {HOST_ENDED, .denied = "the network"},
    {HOST_ENDED, .denied = "a new process"},
    {HOST_ENDED, .denied = "a thread"},
    {HOST_ENDED, .denied = "another process"},
    {HOST_ENDED, .denied = "standard input"},
    {.ending = HOST_ENDED},
    {HOST_CRASHED, "a file", .why = "segmentation fault"},
    {HOST_OVER_LIMIT, .why = "1 s of CPU time", .slow = true},
    {HOST_CUT_SHORT, .why = "memory"},
    {HOST_OVER_LIMIT, .why = "1 s of CPU time", .slow = true},
    {HOST_CUT_SHORT, .why = "waited", .slow = true},
    {HOST_CUT_SHORT, .why = "channel"},
    {HOST_ENDED, .denied = "*"},
    {.ending = HOST_ENDED},
};

static HostProgram *program;

static void try_host_code(bool slow) {
    g_autoptr(Scratch) folder = fixture_folder();
    static const char SCRIPT[] = "#!/bin/sh\nrm \"$0\"\n";
    g_autofree char *file = fixture_script(folder, "mine", SCRIPT);
    char path[4096] = "";
    g_strlcpy(path, file, sizeof path);
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    g_assert_true(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                  listen(listener, 1) == 0);
    getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    const int numbers[] = {ntohs(address.sin_port), getpid()};

    for (size_t n = 0; n < G_N_ELEMENTS(CASES); n++) {
        if (CASES[n].slow && !slow)
            continue;
        g_autoptr(GError) error = NULL;
        const HostCall call = {
            {BY_ARRAY(PASS_IN, path, sizeof path), BY_ARRAY(PASS_IN, numbers, 2)},
            .n = (int64_t)n,
            .seconds = CASES[n].slow};
        g_autoptr(HostTrace) trace = host_run(program, fixture_device("cpu"), &call, &error);
        g_assert_no_error(error);
        g_test_message("%zu: %s; %s", n, trace->denied ? trace->denied : "",
                       trace->why ? trace->why : "");
        g_assert_cmpint(trace->ending, ==, CASES[n].ending);
        g_assert_cmpint(trace->status, ==, 0);
        g_assert_true(g_pattern_match_simple(CASES[n].denied ? CASES[n].denied : "",
                                             trace->denied ? trace->denied : ""));
        if (CASES[n].why)
            assert_contains(trace->why, CASES[n].why);
    }
    g_autofree char *left = fixture_read(file);
    g_assert_cmpstr(left, ==, SCRIPT);
    g_assert_cmpint(accept(listener, NULL, NULL), ==, -1);
    close(listener);
}

static void test_host_code(void) {
    try_host_code(true);
}

/* The pipe stands for one that another thread is about to read to its end. */
static void test_no_descriptors(void) {
    int ends[2];
    g_assert_cmpint(pipe(ends), ==, 0);
    const int high = fcntl(ends[1], F_DUPFD, 100);
    g_auto(Child) child;
    g_assert_true(child_prepare(&child, NULL) && child_start(&child, program->file, NULL));
    Request request;
    g_assert_cmpint(child_listen(&child, &request), ==, CHILD_ASKS);
    close(ends[1]);
    close(high);
    struct pollfd end = {ends[0], POLLIN, 0};
    poll(&end, 1, 0);
    g_assert_cmpint(end.revents, ==, POLLHUP);
    close(ends[0]);
}

static void assert_refused(GError *error, const char *message) {
    g_assert_error(error, SINESCOPE_ERROR, ERROR_INPUT);
    assert_contains(error->message, message);
    g_assert_null(strstr(error->message, "the answers"));
    g_error_free(error);
}

static bool has_landlock(void) {
    if (!process_can_hide_files())
        g_test_skip("this kernel has no Landlock");
    return process_can_hide_files();
}

static void test_compiler_files(void) {
    if (!has_landlock())
        return;
    const Nvcc *nvcc = fixture_device("cpu")->nvcc;
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *secret = fixture_file(folder, "secret.h", "the answers\n");
    g_autoptr(GHashTable) own = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(own, "main.cu", "#include \"own.h\"\n#include <course.h>\n");
    g_hash_table_insert(own, "own.h", "int own_header;\n");
    g_free(fixture_file(folder, "course/course.h", "int course_header;\n"));
    g_autofree char *flags = g_strconcat("-I ", folder->path, "/course", NULL);
    Compilation compilation = {
        "#include \"" OWN_FOLDER "main.cu\"\n", NULL, flags, 75, .confined = true, own};
    GError *error = NULL;
    g_autofree char *allowed = nvcc_preprocess(nvcc, &compilation, &error);
    g_assert_no_error(error);
    g_assert_true(strstr(allowed, "own_header") && strstr(allowed, "course_header"));

    compilation.source = "#include \"../secret.h\"\n";
    g_assert_null(nvcc_ptx(nvcc, &compilation, &error));
    assert_refused(g_steal_pointer(&error), "Permission denied");
    compilation.confined = false;
    g_autofree char *unconfined = nvcc_preprocess(nvcc, &compilation, NULL);
    assert_contains(unconfined, "the answers");
}

/* A link among the installed headers is followed. One in the submission's folder is not. */
static void test_linked_headers(void) {
    if (!has_landlock())
        return;
    g_autoptr(Scratch) folder = fixture_folder();
    g_free(fixture_file(folder, "prefix/include/deep/plain.h", ""));
    g_free(fixture_file(folder, "prefix/bin/ld", ""));
    g_free(fixture_file(folder, "store/package/first.h", "int first_header;\n"));
    g_free(fixture_file(folder, "store/second.h", "int second_header;\n"));
    g_free(fixture_file(folder, "store/secret.h", "the answers\n"));
    g_autofree char *own = fixture_file(folder, "own/include/main.cu", "#include \"secret.h\"\n");
    g_free(fixture_link(folder, "prefix/include/package", "../../store/package"));
    g_free(fixture_link(folder, "prefix/include/deep/second.h", "../../../store/second.h"));
    g_free(fixture_link(folder, "own/include/secret.h", "../../store/secret.h"));

    g_autofree char *usual = g_strdup(g_getenv("PATH"));
    g_autofree char *path = g_strconcat(usual, ":", folder->path, "/prefix/bin", NULL);
    g_setenv("PATH", path, TRUE);
    g_autoptr(Nvcc) nvcc = nvcc_open(fixture_device("cpu")->nvcc->path, NULL);
    g_autofree char *flags = g_strconcat("-I", folder->path, "/prefix/include", NULL);
    Compilation compilation = {"#include <package/first.h>\n#include <deep/second.h>\n", ARGS(own),
                               flags, 75, .confined = true};
    GError *error = NULL;
    g_autofree char *allowed = nvcc_preprocess(nvcc, &compilation, &error);
    g_setenv("PATH", usual, TRUE);
    g_assert_no_error(error);
    g_assert_true(strstr(allowed, "first_header") && strstr(allowed, "second_header"));

    compilation.source = "#include \"user-file-0\"\n";
    g_assert_null(nvcc_ptx(nvcc, &compilation, &error));
    assert_refused(error, "Permission denied");
}

/* The assembler reads files too. */
static void test_assembler_files(void) {
    if (!has_landlock())
        return;
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *secret = fixture_file(folder, "secret", "the answers\n");
    g_autofree char *source = g_strdup_printf("asm(\".incbin \\\"%s\\\"\"); int main() {}", secret);
    g_autofree char *ptx = NULL;
    GError *error = NULL;
    g_assert_null(host_build(fixture_device("cpu")->nvcc,
                             &(Compilation){source, .arch = 75, .confined = true}, false, &ptx,
                             &error));
    assert_refused(error, "secret");
}

static void test_compiler_memory(void) {
    static const char SOURCE[] = "#define A(x) x x x x x x x x x x x x x x x x\n"
                                 "A(A(A(A(A(A(A(A(A(1)))))))))\n";
    GError *error = NULL;
    g_assert_null(nvcc_ptx(fixture_device("cpu")->nvcc,
                           &(Compilation){SOURCE, .arch = 75, .confined = true}, &error));
    assert_refused(error, "within 1024 MB of memory");
}

/* A filter binds only the thread that loads it, and what that starts. */
static void *run_without_seccomp(void *error) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl), 1,
                     SCMP_A0(SCMP_CMP_EQ, PR_SET_SECCOMP));
    g_assert_cmpint(seccomp_load(filter), ==, 0);
    seccomp_release(filter);
    return host_run(program, fixture_device("cpu"), &(HostCall){.n = G_N_ELEMENTS(CASES)}, error);
}

static void test_no_seccomp(void) {
    g_autoptr(GError) error = NULL;
    g_assert_null(g_thread_join(g_thread_new(NULL, run_without_seccomp, &error)));
    g_assert_error(error, SINESCOPE_ERROR, ERROR_UNSUPPORTED);
    assert_contains(error->message, "cannot be confined");
}

/* It comes last, since there is no way back. */
static void test_ordinary_user(void) {
    if (getuid() != 0 || setgid(NOBODY) != 0 || setuid(NOBODY) != 0) {
        g_test_skip("there is no other user to become");
        return;
    }
    prctl(PR_SET_DUMPABLE, 1);
    try_host_code(false);
    if (access(fixture_device("cpu")->nvcc->path, X_OK) == 0)
        test_compiler_files();
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_autoptr(GError) error = NULL;
    g_autofree char *source = fixture_read("tests/host/guards.cu");
    g_autofree char *ptx = NULL;
    program = host_build(fixture_device("cpu")->nvcc,
                         &(Compilation){source, .flags = "-I.", .arch = 75, .confined = true}, true,
                         &ptx, &error);
    g_assert_no_error(error);
    g_test_add_func("/guards/host-code", test_host_code);
    g_test_add_func("/guards/no-descriptors", test_no_descriptors);
    g_test_add_func("/guards/no-seccomp", test_no_seccomp);
    g_test_add_func("/guards/compiler-files", test_compiler_files);
    g_test_add_func("/guards/linked-headers", test_linked_headers);
    g_test_add_func("/guards/assembler-files", test_assembler_files);
    g_test_add_func("/guards/compiler-memory", test_compiler_memory);
    g_test_add_func("/guards/ordinary-user", test_ordinary_user);
    const int status = g_test_run();
    host_free(program);
    return status;
}
