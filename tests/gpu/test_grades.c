/* `grade` says the same with a card as without, of every submission in the tree. */
#include "tests/common/devices.h"
#include "tests/common/run.h"

#define SHIPPED(name)                                                                              \
    { name, name, "kernels/exercises/" name }

typedef struct {
    const char *name, *exercise, *folder;
} Class;

static const Class CLASSES[] = {
    {"tests", "degrees", "tests/grader"},
    {"format-1", "tests/data/exercise-format-1", "tests/data/exercise-format-1"},
    SHIPPED("degrees"),
    SHIPPED("radians"),
    SHIPPED("quarter-wave"),
    SHIPPED("polynomial"),
    SHIPPED("sincos"),
};

static json_t *grade_on(const Class *class, const char *backend) {
    g_autoptr(Run) run = run_sinescope("grade", "--exercise", class->exercise, class->folder,
                                       "--backend", backend, "--json");
    assert_status(run, 1);
    if (strstr(run->err, "on the CPU alone"))
        g_test_fail_printf("%s", run->err);
    json_t *json = run_json(run);
    g_assert_cmpstr(json_text_at(json, "backend"), ==, backend);
    json_object_del(json, "backend");
    return json;
}

static void test_class(const void *class) {
    if (!fixture_device("gpu"))
        return;
    g_autoptr(json_t) cpu = grade_on(class, "cpu");
    g_autoptr(json_t) gpu = grade_on(class, "gpu");
    size_t index;
    json_t *grade;
    json_array_foreach(json_at(gpu, "submissions"), index, grade) {
        g_autofree char *on_cpu = json_text(json_array_get(json_at(cpu, "submissions"), index));
        g_autofree char *on_gpu = json_text(grade);
        g_assert_cmpstr(on_gpu, ==, on_cpu);
    }
    g_assert_true(json_equal(cpu, gpu));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    for (size_t i = 0; i < G_N_ELEMENTS(CLASSES); i++)
        g_test_add_data_func(text_printf("/gpu/same-grades/%s", CLASSES[i].name).text, &CLASSES[i],
                             test_class);
    return g_test_run();
}
