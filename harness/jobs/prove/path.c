#include "harness/jobs/prove/path.h"

int path_choose(Path *path, int ways, Crossing crossing) {
    if (ways == 1)
        return 0;
    if (crossing.value && path->crossing_count < CROSSING_LIMIT)
        path->crossings[path->crossing_count++] = crossing;
    const int at = path->made++;
    if (at >= CHOICE_LIMIT)
        return 0;
    if (at >= path->planned)
        path->choices[at].taken = 0;
    path->choices[at].ways = ways;
    return path->choices[at].taken;
}

unsigned path_turn_residue(Path *path, unsigned bits) {
    for (; path->turn_bits < bits; path->turn_bits++)
        path->turn_residue |= (unsigned)path_choose(path, 2, (Crossing){0}) << path->turn_bits;
    return path->turn_residue;
}

/* As a counter does, whose last digit is the last choice. */
bool path_next(Path *path) {
    int at = MIN(path->made, CHOICE_LIMIT) - 1;
    while (at >= 0 && ++path->choices[at].taken == path->choices[at].ways)
        at--;
    path->planned = at + 1;
    path->made = path->symbols = path->crossing_count = 0;
    path->turn_bits = path->turn_residue = 0;
    return at >= 0;
}

Form *path_add_error(Path *path, const Form *form, Interval error) {
    return form_with_symbol(form, POOLED(Symbol, ++path->symbols, error, path->step, form));
}
