/* The race detector, with all its short cuts, against the definition, on random launches. */
#include "harness/device/cpu/races.h"
#include "harness/support/each.h"

#include <glib.h>

enum { LAUNCHES = 4000, BLOCKS = 2, PHASES = 2, WARPS = 2, BYTES = 2048, GRAIN = 4 };

/* One lane's access. `clock` is how many __syncwarp that lane had passed. */
typedef struct {
    unsigned block, phase, warp, lane, clock;
    uint64_t at, end;
    TouchKind kind;
} Event;

typedef struct {
    GRand *random;
    Races *races;
    Pass pass;
    bool per_block;
    bool repeats; /* the access at hand writes to global memory what is there */
    GArray *events;
    Event now;
    unsigned known[LANES][LANES]; /* each lane's latest knowledge of each lane's clock */
} Trial;

static unsigned draw(const Trial *trial, unsigned count) {
    return g_rand_int_range(trial->random, 0, (int)count);
}

static Lanes draw_lanes(const Trial *trial) {
    const Lanes choices[] = {ALL_LANES,
                             ALL_LANES,
                             0xffff,
                             0xffff0000,
                             ALL_LANES >> draw(trial, LANES),
                             1U << draw(trial, LANES)};
    return choices[draw(trial, G_N_ELEMENTS(choices))];
}

static bool is_race(const Trial *trial, const Event *old, const Event *new) {
    if (old->end <= new->at || new->end <= old->at ||
        (old->kind == new->kind && (old->kind != TOUCH_WRITE || trial->repeats)))
        return false;
    if (old->block != new->block)
        return !trial->per_block;
    if (old->phase != new->phase)
        return false;
    return old->warp != new->warp ||
           (old->lane != new->lane && trial->known[new->lane][old->lane] <= old->clock);
}

static void pass_warp_barrier(Trial *trial, Lanes lanes) {
    unsigned all[LANES] = {0};
    for (unsigned lane = 0; lane < LANES; lane++) {
        trial->known[lane][lane] += lanes >> lane & 1;
        for (unsigned other = 0; lanes >> lane & 1 && other < LANES; other++)
            all[other] = MAX(all[other], trial->known[lane][other]);
    }
    for (unsigned lane = 0; lane < LANES; lane++)
        if (lanes >> lane & 1)
            memcpy(trial->known[lane], all, sizeof all);
    races_pass_warp_barrier(trial->races, trial->now.warp, lanes);
}

/* Makes one access, mostly near the warp's own part of the memory. Gives false after a race. */
static bool touch(Trial *trial) {
    const Lanes lanes = draw_lanes(trial);
    const uint32_t width = draw(trial, 4) ? GRAIN : 2 * GRAIN;
    const TouchKind kind = draw(trial, 8) ? draw(trial, 2) : TOUCH_ATOMIC;
    const unsigned part =
        draw(trial, 8) ? trial->now.block * WARPS + trial->now.warp : draw(trial, 4);
    const uint64_t first = part * 384 + (draw(trial, 3) ? 0 : draw(trial, 40) * width);
    const uint64_t stride = draw(trial, 6) ? width : 0;
    const unsigned swap = draw(trial, 4) ? 0 : draw(trial, LANES);
    Warp warp = {.first = trial->now.warp * LANES};
    bool race = false;
    const uint64_t value = draw(trial, 2);
    uint8_t memory[BYTES];
    memcpy(memory, trial->pass.regions[1].data, BYTES);
    for (unsigned lane = 0; lane < LANES; lane++) {
        Event new = trial->now;
        new.lane = lane;
        new.clock = trial->known[lane][lane];
        new.at = warp.at[lane] = first + (lane ^ swap) * stride;
        new.end = new.at + width;
        new.kind = kind;
        if (!(lanes >> lane & 1))
            continue;
        warp.narrow[lane] = warp.wide[lane] = value;
        trial->repeats = !trial->per_block && memcmp(memory + new.at, &value, width) == 0;
        if (kind == TOUCH_WRITE)
            memcpy(memory + new.at, &value, width);
        FOR_EACH_VALUE(const Event, old, trial->events)
            race |= is_race(trial, old, &new);
        g_array_append_val(trial->events, new);
    }
    const Access access = {.width = width, .align = width, .object = 1, .touch = kind};
    const bool done =
        races_touch(trial->races, &trial->pass, &warp, lanes, &access, 1, swap ? UNEVEN : stride);
    memcpy(trial->pass.regions[1].data, memory, BYTES);
    g_assert_cmpint(done, ==, !race);
    return done;
}

static bool run_warp(Trial *trial, unsigned steps) {
    memset(trial->known, 0, sizeof trial->known);
    for (; steps > 0; steps--) {
        if (!touch(trial))
            return false;
        if (draw(trial, 2))
            pass_warp_barrier(trial, draw_lanes(trial));
    }
    return true;
}

static bool run_launch(Trial *trial) {
    Event *now = &trial->now;
    for (now->block = 0; now->block < BLOCKS; now->block++) {
        races_start_block(trial->races, now->block);
        for (now->phase = 0; now->phase < PHASES; now->phase++) {
            for (now->warp = 0; now->warp < WARPS; now->warp++)
                if (!run_warp(trial, draw(trial, 3) ? draw(trial, 2) : draw(trial, 5)))
                    return false;
            races_pass_barrier(trial->races);
        }
    }
    return true;
}

static void test_against_definition(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const unsigned launches = g_test_thorough() ? 100 * LAUNCHES : LAUNCHES;
    unsigned sound = 0;
    for (unsigned i = 0; i < launches; i++) {
        g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(Event));
        uint8_t memory[BYTES] = {0};
        Region regions[2] = {[1] = {memory, .size = BYTES}};
        Trial trial = {
            random, races_new(), {.regions = regions}, .per_block = i % 4 == 0, .events = events};
        regions[1].shadow = races_watch(trial.races, BYTES, GRAIN, trial.per_block);
        sound += run_launch(&trial);
        races_free(trial.races);
    }
    g_assert_cmpuint(sound, >, launches / 10);
    g_assert_cmpuint(sound, <, launches - launches / 10);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cpu/races/against-definition", test_against_definition);
    return g_test_run();
}
