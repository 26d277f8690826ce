#include "harness/jobs/grader/checks/table_mistakes.h"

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

static bool fits(const Exercise *exercise, const double *entries, double (*angle)(Entry entry),
                 double (*fn)(double)) {
    for (int k = 0; k < exercise->table_size; k++) {
        const double at = angle((Entry){k, 2 * G_PI / exercise->steps, exercise->steps});
        if (!(fabs(entries[k] - fn(at)) <= 1e-5 + 0x1p-21 * fabs(at)))
            return false;
    }
    return true;
}

const char *table_mistake(const Exercise *exercise, const double *entries) {
    const bool odd = exercise->table_holds->odd;
    if (fits(exercise, entries, right_angle, odd ? cos : sin))
        return odd ? "These are cosines." : "These are sines.";
    for (size_t i = 0; i < G_N_ELEMENTS(GUESSES); i++)
        if (fits(exercise, entries, GUESSES[i].angle, odd ? sin : cos))
            return GUESSES[i].cause;
    return NULL;
}
