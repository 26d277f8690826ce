#include "harness/device/cpu/races.h"

#include "harness/device/cpu/runtime/lanes.h"

#include <glib.h>

/* Who has touched a word in one way, since the block passed a barrier. */
typedef struct {
    uint64_t barrier; /* the time of that */
    Lanes lanes;      /* of the last warp to do so */
    uint16_t warp;
    uint16_t earlier; /* a thread of an earlier warp, or NO_THREAD */
} Touch;

/* For each lane, and each other lane, the time before which the other's touches are ordered. */
typedef uint64_t Ordered[LANES][LANES];

struct Races {
    size_t count;          /* of touches: TOUCHES for each word */
    uint64_t now, barrier; /* the clock ticks at every barrier of either kind */
    /* These two are NULL until a warp passes __syncwarp. */
    Ordered *ordered;         /* for each warp */
    uint64_t (*times)[LANES]; /* for each touch, when each of its lanes last made it */
    Touch touches[];
};

Races *races_new(size_t words) {
    Races *races = g_malloc0(sizeof(Races) + words * sizeof(Touch[TOUCHES]));
    races->count = words * TOUCHES;
    return races;
}

void races_free(Races *races) {
    if (!races)
        return;
    g_free(races->ordered);
    g_free(races->times);
    g_free(races);
}

void races_pass_barrier(Races *races) {
    races->barrier = ++races->now;
}

/* Each of the lanes learns of all that any of them knew. */
void races_pass_warp_barrier(Races *races, uint32_t warp, Lanes lanes) {
    if (!races->ordered) {
        races->ordered = g_new0(Ordered, WARP_LIMIT);
        races->times = g_malloc0_n(races->count, sizeof *races->times);
    }
    uint64_t known[LANES] = {0};
    races->now++;
    EACH_LANE_OF(lane, lanes) {
        for (int other = 0; other < LANES; other++)
            known[other] = MAX(known[other], races->ordered[warp][lane][other]);
        known[lane] = races->now;
    }
    EACH_LANE_OF(lane, lanes) {
        memcpy(races->ordered[warp][lane], known, sizeof known);
    }
}

static uint32_t first_thread(const Touch *touch) {
    return touch->warp * LANES + (uint32_t)__builtin_ctz(touch->lanes);
}

static inline uint32_t rival(const Races *races, size_t index, uint32_t thread) {
    const Touch *touch = &races->touches[index];
    if (touch->barrier != races->barrier)
        return NO_THREAD;
    if (touch->warp != thread / LANES)
        return first_thread(touch);
    EACH_LANE_OF(lane, touch->lanes & ~LANE_BIT[thread % LANES]) {
        if (!races->ordered ||
            races->ordered[touch->warp][thread % LANES][lane] <= races->times[index][lane])
            return touch->warp * LANES + lane;
    }
    return touch->earlier;
}

uint32_t races_touch(Races *races, size_t word, uint32_t thread, TouchKind kind) {
    for (TouchKind other_kind = 0; other_kind < TOUCHES; other_kind++) {
        const bool conflicts = other_kind != kind || kind == TOUCH_WRITE;
        const uint32_t other =
            conflicts ? rival(races, word * TOUCHES + other_kind, thread) : NO_THREAD;
        if (other != NO_THREAD)
            return other;
    }
    Touch *own = &races->touches[word * TOUCHES + kind];
    const uint16_t warp = (uint16_t)(thread / LANES);
    if (own->barrier != races->barrier)
        *own = (Touch){races->barrier, 0, warp, NO_THREAD};
    else if (own->warp != warp)
        *own = (Touch){races->barrier, 0, warp, (uint16_t)first_thread(own)};
    own->lanes |= LANE_BIT[thread % LANES];
    if (races->times)
        races->times[word * TOUCHES + kind][thread % LANES] = races->now;
    return NO_THREAD;
}
