/* Judges the table that a solution's host code gave its kernel. */
#include "harness/jobs/grader/checks/checks.h"

/* An entry that is off by more is no sine's, whatever the kernel makes of it. */
#define GROSS_ERROR 0.01

/* An entry, as a guess at the cause sees it. Angles are in radians. */
typedef struct {
    double k, step;
    double steps; /* in a turn */
} Entry;

#define GUESS(name, angle)                                                                         \
    static double name(Entry e) {                                                                  \
        return angle;                                                                              \
    }

GUESS(right_angle, e.k *e.step)
GUESS(always_zero, 0 * e.k)
GUESS(index_itself, e.k)
GUESS(degrees_unconverted, e.k * 360 / e.steps)
GUESS(index_as_degrees, e.k *G_PI / 180)
GUESS(converted_backward, e.k * 360 / e.steps * 180 / G_PI)
GUESS(half_the_angle, e.k *e.step / 2)
GUESS(twice_the_angle, e.k *e.step * 2)
GUESS(both_ends, e.k * 2 * G_PI / (e.steps - 1))
GUESS(one_ahead, (e.k + 1) * e.step)
GUESS(one_behind, (e.k - 1) * e.step)
GUESS(rough_pi, e.k *e.step * 3.14 / G_PI)
GUESS(whole_half_turns, floor(2 * e.k / e.steps) * G_PI)
GUESS(whole_radians, floor(e.k *e.step))

static const struct {
    double (*angle)(Entry entry);
    const char *cause;
} GUESSES[] = {
    {always_zero, "Every angle is 0, as after an integer division: divide in floating point."},
    {degrees_unconverted,
     "The angle is in degrees, and sin and cos take radians: multiply it by pi / 180."},
    {index_itself, "The index itself is taken for the angle in radians: scale it first."},
    {index_as_degrees,
     "The index is taken for degrees, and a step of this table is not one degree."},
    {converted_backward, "The conversion is upside down: radians are degrees times pi / 180."},
    {half_the_angle, "Each angle is half what it should be: a turn is 2 pi, or 360 degrees."},
    {twice_the_angle, "Each angle is twice what it should be: pi is 180 degrees."},
    {both_ends,
     "The step is a turn over the size less one: the last entry is one step short of a turn."},
    {one_ahead, "Each entry holds the next one's value: the first is for the angle 0."},
    {one_behind, "Each entry holds the value of the one before: the first is for the angle 0."},
    {rough_pi, "Pi has too few digits, as in 3.14: use M_PI."},
    {whole_half_turns,
     "The angles are whole half turns, as after an integer division: divide in floating point."},
    {whole_radians, "The angles are whole numbers of radians, as if kept in an int."},
};

/* What is known of the table at the launch. */
typedef struct {
    const Exercise *exercise;
    char *name;
    double *entries;
    int count;              /* a guard entry among them */
    int wrong, first, last; /* of those beyond the exercise's table-error */
    double worst;
} Given;

static void given_clear(Given *given) {
    g_free(given->name);
    g_free(given->entries);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Given, given_clear)

static Given given_of(const Solution *solution, GHashTable *variables) {
    const Exercise *exercise = solution->exercise;
    const size_t width = exercise_format(exercise).width / 8;
    const char *bytes =
        g_bytes_get_data(g_hash_table_lookup(variables, solution->table->name), NULL);
    Given given = {exercise, ptx_demangle(solution->table->name),
                   g_new0(double, exercise->table_size + 1),
                   .count = (int)(solution->table->size / width)};
    for (int k = given.count; k-- > 0;) {
        uint64_t bits = 0;
        memcpy(&bits, bytes + k * width, width);
        given.entries[k] = bits_value(exercise_format(exercise), bits);
        const double error = fabs(given.entries[k] - exercise->entries[k]);
        if (error <= exercise->table_error)
            continue;
        given.last = given.wrong++ ? given.last : k;
        given.first = k;
        given.worst =
            k < exercise->table_size ? fmax(given.worst, isnan(error) ? INFINITY : error) : 0;
    }
    return given;
}

static bool fits(const Given *given, double (*angle)(Entry entry), double (*fn)(double)) {
    const Exercise *exercise = given->exercise;
    for (int k = 0; k < exercise->table_size; k++) {
        const double at = angle((Entry){k, 2 * G_PI / exercise->steps, exercise->steps});
        if (!(fabs(given->entries[k] - fn(at)) <= 1e-5 + 0x1p-21 * fabs(at)))
            return false;
    }
    return true;
}

static double nothing(double angle) {
    return 0 * angle;
}

static const char *likely_cause(const Given *given) {
    const bool odd = given->exercise->table_holds->odd;
    if (fits(given, right_angle, nothing))
        return "All are 0: the host's array is copied before it is filled, or an integer division "
               "makes the angle 0.";
    if (fits(given, right_angle, odd ? cos : sin))
        return odd ? "These are cosines." : "These are sines.";
    for (size_t i = 0; i < G_N_ELEMENTS(GUESSES); i++)
        if (fits(given, GUESSES[i].angle, odd ? sin : cos))
            return GUESSES[i].cause;
    if (given->worst < GROSS_ERROR)
        return "They are close: check the digits of pi, and compute each angle from its index, not "
               "by adding up steps.";
    return given->wrong < given->count / 2 || given->first > given->count / 8
               ? "Check the bounds of the loop that fills the host's array."
               : "Check each entry's angle, and that the host's array has the table's type.";
}

static void blame_entries(const Given *given, Verdict *verdict) {
    const Text which = given->wrong == 1 ? text_printf("1 entry is wrong")
                                         : text_printf("%d entries are wrong, from %d to %d",
                                                       given->wrong, given->first, given->last);
    verdict_fail(verdict, CHECK_TABLE_VALUES, NO_EVIDENCE,
                 "In the table that the host code gives the kernel, %s: %s[%d] is %.7g, and should "
                 "be %.7g. %s",
                 which.text, given->name, given->first, given->entries[given->first],
                 given->exercise->entries[given->first], likely_cause(given));
}

/* A call that failed, and was meant to fill the table. Before `launch`, which may be NULL. */
static void blame_call(const Solution *solution, const HostTrace *trace, const HostEvent *launch,
                       Verdict *verdict) {
    g_autofree char *name = ptx_demangle(solution->table->name);
    FOR_EACH_VALUE(const HostEvent, event, trace->events) {
        const bool filled =
            event->kind == HOST_FILL && g_str_equal(event->symbol, solution->table->name);
        if (event == launch || (filled && !launch))
            break;
        const bool to_symbol = event->kind == HOST_ERROR && strstr(event->call, "ToSymbol");
        if (event->kind == HOST_ERROR &&
            (event->symbol ? g_str_equal(event->symbol, solution->table->name) : to_symbol))
            verdict_fail(verdict, CHECK_TABLE_COPY, NO_EVIDENCE,
                         "%s does not fill %s. It fails with %s: %s. %s "
                         "cudaMemcpyToSymbol(%s, values, %zu).",
                         event->call, name, event->code, event->why,
                         to_symbol ? "Call it as" : "Constant memory is filled by", name,
                         (size_t)solution->table->size);
    }
}

static void blame_copy(const Solution *solution, const Given *given, const HostTrace *trace,
                       const HostEvent *launch, Verdict *verdict) {
    size_t reached = 0;
    bool late = false;
    bool computed = solution->table->initial->len > 0;
    FOR_EACH_VALUE(const HostEvent, event, trace->events) {
        const bool fills =
            event->kind == HOST_FILL && g_str_equal(event->symbol, solution->table->name);
        late |= fills && event > launch;
        reached = fills && event < launch ? MAX(reached, event->offset + event->size) : reached;
        computed |=
            event->kind == HOST_LAUNCH && event < launch && solution->table->space != PTX_CONST;
    }
    const size_t width = solution->table->size / (size_t)given->count;
    if (reached && reached < solution->table->size && (size_t)given->first >= reached / width)
        verdict_fail(verdict, CHECK_TABLE_COPY, NO_EVIDENCE,
                     "The host code copies only %zu bytes to %s, which has %zu, so its entries "
                     "from %zu on stay 0. "
                     "The size is in bytes: the number of entries times sizeof(%s).",
                     reached, given->name, (size_t)solution->table->size, reached / width,
                     given->exercise->target.type->cuda_name);
    else if (!reached && late)
        verdict_fail(verdict, CHECK_TABLE_COPY, NO_EVIDENCE,
                     "The host code copies to %s only after the launch, so the kernel reads zeros. "
                     "Call cudaMemcpyToSymbol first.",
                     given->name);
    else if (!reached && !computed)
        verdict_fail(verdict, CHECK_TABLE_COPY, NO_EVIDENCE,
                     "The host code never copies anything to %s, so the kernel reads zeros. Fill "
                     "it with cudaMemcpyToSymbol before the launch.",
                     given->name);
}

static void give(Solution *solution, const double *entries) {
    memcpy(solution->entries, entries, (solution->exercise->table_size + 1) * sizeof *entries);
    if (!solution->exercise->solve)
        solution_fill(solution, entries, NULL);
}

/* Entries that are a little off are the student's own affair, unless they are why results miss. */
static bool is_to_blame(Solution *solution, const Suite *suite, const Given *given) {
    if (given->worst >= GROSS_ERROR)
        return true;
    if (check_values_hold(solution, suite))
        return false;
    give(solution, solution->exercise->entries);
    const bool would_hold = solution->exercise->solve || check_values_hold(solution, suite);
    give(solution, given->entries);
    return would_hold;
}

/* Wrong entries are replaced, so that the kernel is judged apart. */
void check_host_table(Solution *solution, const Suite *suite, const HostTrace *trace,
                      const HostEvent *launch, Verdict *verdict) {
    if (!launch) {
        blame_call(solution, trace, NULL, verdict);
        return;
    }
    g_auto(Given) given = given_of(solution, launch->variables);
    give(solution, given.entries);
    if (!given.wrong || !solution_uses(solution, solution->table) ||
        !is_to_blame(solution, suite, &given))
        return;
    blame_call(solution, trace, launch, verdict);
    blame_copy(solution, &given, trace, launch, verdict);
    if (!verdict->reasons[CHECK_TABLE_COPY])
        blame_entries(&given, verdict);
    give(solution, solution->exercise->entries);
}
