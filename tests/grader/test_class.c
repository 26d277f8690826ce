/* `grade --students`, as a course's staff runs it. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#define SECRET "sesame"

static Run *grade_in(const Scratch *folder, const char *const *args) {
    return run_program(&(Invocation){.args = args, .directory = folder->path});
}

static void test_a_row_for_everyone(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *right = fixture_read("tests/grader/solutions/right/bare.cu");
    g_autofree char *kernel =
        g_strconcat("__constant__ float sinTable[360];\n", right,
                    "void run(const float *a, float *r, int n, const float *t) {\n"
                    "    cudaMemcpyToSymbol(sinTable, t, 1440); lookupSine<<<1, n>>>(a, r, n); }\n",
                    NULL);
    const char *const files[][2] = {
        {"class/a.cu", right},
        {"class/b.cu.txt", right},
        {"class/c/answer.cpp", right},
        {"class/d/kernel.cu", kernel},
        {"class/d/main.cu",
         "void run(const float *, float *, int, const float *);\n"
         "int main() { float t[360], *a; cudaMallocManaged(&a, 512);\n"
         "for (int k = 0; k < 360; k++) t[k] = sin(k * M_PI / 180);\n"
         "cudaMemset(a, 0, 512); run(a, a + 64, 64, t); cudaDeviceSynchronize(); }\n"},
        {"class/d/a-helper.c", "int unused(void) { return 0; }\n"},
        {"class/d/selfcheck.cu", "#include \"starter.cu\"\n"},
        {"class/c/include/steps.h", "#define STEPS 360\n"},
        {"class/c/src/more.cpp", "#include \"steps.h\"\nint steps = STEPS;\n"},
        {"class/e/essay.pdf", "%PDF"},
        {"class/f.zip", "PK"},
        {"class/g/copy.cu", "#include \"../a.cu\"\n"},
        {"class/h/peek.cu", "#include \"../../private.csv\"\n"},
        {"private.csv", SECRET " open,1\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        g_free(fixture_file(folder, files[i][0], files[i][1]));
    g_free(fixture_link(folder, "class/i.cu", "../private.csv"));
    g_autoptr(Run) run = grade_in(folder, ARGS("grade", "--json", "--students", "class"));
    assert_status(run, 1);
    g_assert_null(strstr(run->out, SECRET));
    g_autoptr(json_t) json = run_json(run);
    g_autoptr(GString) rows = g_string_new(NULL);
    size_t index;
    const json_t *grade;
    json_array_foreach(json_at(json, "submissions"), index, grade)
        list_printf(rows, "%s %s", json_text_at(grade, "file") + strlen("class/"),
                    json_text_at(grade, "verdict"));
    g_assert_cmpstr(rows->str, ==,
                    "a.cu pass, b.cu.txt pass, c pass, d pass, e fail, f.zip ungraded, g fail, h "
                    "fail, i.cu fail");
    g_assert_cmpstr(json_text_at(json, "submissions/3/host"), ==, "checked");
    assert_contains(json_text_at(json, "submissions/4/reason"), "essay.pdf");

    g_autoptr(Run) one = grade_in(folder, ARGS("grade", "--gradescope", "results.json", "class/d"));
    assert_status(one, 0);
    g_autoptr(Run) both = grade_in(folder, ARGS("grade", "--students", "class", "class/a.cu"));
    assert_status(both, 2);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/class/a-row-for-everyone", test_a_row_for_everyone);
    return g_test_run();
}
