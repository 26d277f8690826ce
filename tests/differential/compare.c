#include "tests/differential/compare.h"

#include "harness/compile/compile.h"

#include <inttypes.h>

enum {
    EXAMPLES = 3,        /* mismatches shown for each case */
    PARTS = 8,           /* that a group is split into */
    SPARE_METHODS = 120, /* that splitting may compile, which bounds the time of a bad run */
};

typedef struct {
    const DevicePair *pair;
    const char *flags;
    GPtrArray *cases;
    Method *method;
    GError *error; /* from compiling it */
} Group;

static void group_free(void *pointer) {
    Group *group = pointer;
    g_ptr_array_unref(group->cases);
    method_free(group->method);
    g_clear_error(&group->error);
    g_free(group);
}

GPtrArray *groups_new(void) {
    return g_ptr_array_new_with_free_func(group_free);
}

void groups_add(GPtrArray *groups, const DevicePair *pair, const GPtrArray *cases,
                const char *flags, unsigned size) {
    Group *group = NULL;
    for (guint i = 0; i < cases->len; i++) {
        if (((Case *)cases->pdata[i])->oldest_arch > pair->cpu->arch)
            continue;
        if (!group || group->cases->len == size) {
            group = g_new(Group, 1);
            *group = (Group){.pair = pair, .flags = flags, .cases = g_ptr_array_new()};
            g_ptr_array_add(groups, group);
        }
        g_ptr_array_add(group->cases, cases->pdata[i]);
    }
}

/* A header on disk would be preprocessed again by every `load`, one at a time. */
static Method *group_method(const Group *group) {
    g_autofree char *source = cases_source(group->cases);
    Method *method = method_new("dispatch(x)");
    method->target.input = method->target.type = &TYPES[TYPE_F64];
    method->source = g_strconcat("#include \"kernels/wrap/halves.cuh\"\n", source, NULL);
    if (*group->flags)
        method_add_flags(method, group->flags);
    return method;
}

static void prepare(Group *group) {
    const Device *cpu = group->pair->cpu;
    const Device *gpu = group->pair->gpu;
    group->method = group_method(group);
    if (!group->pair->build(cpu, group->method, NULL, &group->error))
        return;
    if (gpu)
        group->pair->build(gpu, group->method, NULL, &group->error);
    if (gpu || group->pair->recording) /* then a card has taken the cases */
        return;
    g_autoptr(PtxModule) ptx =
        method_compile(group->method, cpu->nvcc, cpu->arch, NULL, &group->error);
    g_autoptr(GBytes) cubin =
        ptx ? nvcc_cubin(cpu->nvcc, ptx->text, NULL, cpu->arch, &group->error) : NULL;
}

static void report(const Group *group, const Case *item, const char *verdict, const char *detail) {
    g_test_message("%s [sm_%d%s%s] %s -- %s", verdict, group->pair->cpu->arch,
                   *group->flags ? " " : "", group->flags, item->name, detail);
}

static void describe_point(GString *text, const Case *item, uint64_t x, uint64_t on_gpu,
                           uint64_t on_cpu) {
    for (int i = 0; i < OPERANDS && item->operands[i]; i++)
        g_string_append_printf(text, "%s%c=%llx", i ? " " : "; ", 'a' + i,
                               operand(x, i) & ~0ULL >> (64 - item->operands[i]->width));
    g_string_append_printf(text, " gpu=%" PRIx64 " cpu=%" PRIx64, on_gpu, on_cpu);
}

/* NULL if the results agree; else their count and a few examples, from first to last. */
static char *describe_mismatches(const Case *item, const uint64_t *xs, const uint64_t *on_gpu,
                                 const uint64_t *on_cpu) {
    g_autofree unsigned *wrong = g_new(unsigned, POINTS);
    unsigned count = 0;
    for (unsigned i = 0; i < POINTS; i++)
        if (!value_same(item->result, on_gpu[i], on_cpu[i]))
            wrong[count++] = i;
    if (!count)
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u of %d", count, POINTS);
    const unsigned shown = MIN(count, EXAMPLES);
    for (unsigned k = 0; k < shown; k++) {
        const unsigned i = wrong[k * (count - 1) / MAX(shown - 1, 1)];
        describe_point(text, item, xs[i], on_gpu[i], on_cpu[i]);
    }
    return g_string_free(text, FALSE);
}

/* NULL if the results have the recorded digest. */
static char *describe_replay(const Case *item, const char *recorded, const uint64_t *on_cpu) {
    g_autofree char *digest = recording_digest(item, on_cpu);
    return g_str_equal(digest, recorded)
               ? NULL
               : g_strdup_printf("digest %s, where the card's was %s", digest, recorded);
}

/* What one case gave. */
typedef struct {
    bool compared, faulted;
    char *trouble; /* the fault, or how the answers differ; else NULL */
} Finding;

static void finding_clear(void *finding) {
    g_free(((Finding *)finding)->trouble);
}

static Finding run_case(const Group *group, unsigned position, Program *gpu, Program *cpu) {
    const Case *item = group->cases->pdata[position];
    g_autofree uint64_t *xs = g_new(uint64_t, 3 * POINTS);
    uint64_t *on_gpu = xs + POINTS;
    uint64_t *on_cpu = on_gpu + POINTS;
    for (unsigned i = 0; i < POINTS; i++)
        xs[i] = case_input(item, position, i);

    g_autoptr(GError) error = NULL;
    if (!cpu->evaluate(cpu, xs, on_cpu, POINTS, &error) ||
        (gpu && !gpu->evaluate(gpu, xs, on_gpu, POINTS, &error)))
        return (Finding){.faulted = true, g_strdup(error->message)};
    Recording *recording = group->pair->recording;
    g_autofree char *key = recording ? recording_key(group->pair->cpu, group->flags, item) : NULL;
    if (gpu && recording)
        g_hash_table_insert(recording, g_steal_pointer(&key), recording_digest(item, on_gpu));
    if (gpu)
        return (Finding){true, .trouble = describe_mismatches(item, xs, on_gpu, on_cpu)};
    const char *recorded = recording ? g_hash_table_lookup(recording, key) : NULL;
    return (Finding){recorded != NULL,
                     .trouble = recorded ? describe_replay(item, recorded, on_cpu) : NULL};
}

/* Adds the group's parts to `next`, if it has any and `spare` methods allow. */
static bool split(const Group *group, GPtrArray *next, unsigned *spare) {
    const unsigned count = group->cases->len;
    if (count == 1 || *spare < MIN(count, PARTS))
        return false;
    *spare -= MIN(count, PARTS);
    groups_add(next, group->pair, group->cases, group->flags, (count + PARTS - 1) / PARTS);
    return true;
}

/* A refusal that names an opcode spares the search: reports the cases that use it, and adds the
 * rest to `next`. */
static bool drop_named(const Group *group, GPtrArray *next, Outcome *outcome) {
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    for (guint i = 0; i < group->cases->len; i++) {
        Case *item = group->cases->pdata[i];
        g_autofree char *opcode = g_regex_escape_string(item->name, strcspn(item->name, " "));
        g_autofree char *word = g_strdup_printf("(?<![\\w.])%s(?!\\.?\\w)", opcode);
        if (item->ptx && g_regex_match_simple(word, group->error->message, 0, 0))
            report(group, item, "REFUSED", group->error->message);
        else
            g_ptr_array_add(rest, item);
    }
    const unsigned named = group->cases->len - rest->len;
    outcome->failed += named;
    if (named)
        groups_add(next, group->pair, rest, group->flags, (rest->len + 1) / 2);
    return named > 0;
}

/* A caveat excuses only its own case. The slow search for that is spared where nothing differs. */
static void compare_cases(const Group *group, Program *gpu, Program *cpu, GPtrArray *next,
                          unsigned *spare, Outcome *outcome) {
    g_autoptr(GArray) findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    g_array_set_clear_func(findings, finding_clear);
    bool troubled = false;
    for (guint i = 0; i < group->cases->len; i++) {
        const Finding finding = run_case(group, i, gpu, cpu);
        g_array_append_val(findings, finding);
        troubled |= finding.trouble != NULL;
    }
    if (cpu->caveat && troubled && split(group, next, spare))
        return;
    if (cpu->caveat) {
        report(group, group->cases->pdata[0], "caveat, in the group of", cpu->caveat);
        outcome->caveats++;
    }
    FOR_EACH_VALUE(const Finding, finding, findings) {
        outcome->compared += finding->compared;
        if (!finding->trouble)
            continue;
        const bool excused = cpu->caveat && group->cases->len == 1 && !finding->faulted;
        report(group, group->cases->pdata[finding_index],
               finding->faulted ? "FAULT"
               : excused        ? "excused"
                                : "DIFFERS",
               finding->trouble);
        ++*(excused ? &outcome->excused : &outcome->failed);
    }
}

static void compare_group(Group *group, GPtrArray *next, unsigned *spare, Outcome *outcome) {
    const DevicePair *pair = group->pair;
    g_autoptr(Program) cpu =
        group->error ? NULL : pair->open(pair->cpu, group->method, &group->error);
    g_autoptr(Program) gpu =
        cpu && pair->gpu ? pair->open(pair->gpu, group->method, &group->error) : NULL;
    if (cpu && !group->error) {
        compare_cases(group, gpu, cpu, next, spare, outcome);
        return;
    }
    if (*spare >= 2 && drop_named(group, next, outcome)) {
        *spare -= 2;
    } else if (!split(group, next, spare)) {
        g_autofree char *verdict = g_strdup_printf("NOT RUN (%u from here on)", group->cases->len);
        report(group, group->cases->pdata[0], verdict, group->error->message);
        outcome->failed += group->cases->len;
    }
}

Outcome groups_compare(GPtrArray *groups) {
    Outcome outcome = {0};
    unsigned spare = SPARE_METHODS;
    g_autoptr(GPtrArray) round = g_ptr_array_ref(groups);
    while (round->len) {
#pragma omp parallel for schedule(dynamic)
        for (guint i = 0; i < round->len; i++)
            prepare(round->pdata[i]);
        GPtrArray *next = groups_new();
        for (guint i = 0; i < round->len; i++)
            compare_group(round->pdata[i], next, &spare, &outcome);
        g_ptr_array_unref(round);
        round = next;
    }
    return outcome;
}
