#include "harness/device/cpu/races.h"

#include "harness/device/cpu/runtime/lanes.h"

#include <glib.h>

/* Who last touched a word in one way. The clock ticks at every barrier of either kind. */
typedef struct {
    uint64_t time;
    Lanes lanes; /* all of that warp that did so at that time */
    uint16_t warp;
    uint16_t
        stranger; /* a thread of an earlier warp, since the block's last barrier; or NO_THREAD */
} Touch;

/* For each lane, and each other lane, the time before which the other's touches are ordered. */
typedef uint64_t Ordered[LANES][LANES];

struct Races {
    uint64_t now, barrier;
    Ordered *ordered; /* for each warp; NULL until one passes __syncwarp */
    Touch touches[][TOUCHES];
};

Races *races_new(size_t words) {
    return g_malloc0(sizeof(Races) + words * sizeof(Touch[TOUCHES]));
}

void races_free(Races *races) {
    if (races)
        g_free(races->ordered);
    g_free(races);
}

void races_pass_barrier(Races *races) {
    races->barrier = ++races->now;
}

/* Each of the lanes learns of all that any of them knew. */
void races_pass_warp_barrier(Races *races, uint32_t warp, Lanes lanes) {
    if (!races->ordered)
        races->ordered = g_new0(Ordered, WARP_LIMIT);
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

static inline uint32_t rival(const Races *races, const Touch *touch, uint32_t thread) {
    if (touch->time < races->barrier)
        return NO_THREAD;
    if (touch->warp != thread / LANES)
        return first_thread(touch);
    EACH_LANE_OF(lane, touch->lanes & ~LANE_BIT[thread % LANES]) {
        if (!races->ordered || races->ordered[touch->warp][thread % LANES][lane] <= touch->time)
            return touch->warp * LANES + lane;
    }
    return touch->stranger;
}

uint32_t races_touch(Races *races, size_t word, uint32_t thread, TouchKind kind) {
    Touch *touches = races->touches[word];
    for (TouchKind earlier = 0; earlier < TOUCHES; earlier++) {
        const uint32_t other = earlier != kind || kind == TOUCH_WRITE
                                   ? rival(races, &touches[earlier], thread)
                                   : NO_THREAD;
        if (other != NO_THREAD)
            return other;
    }
    Touch *own = &touches[kind];
    const uint16_t warp = (uint16_t)(thread / LANES);
    if (own->time < races->barrier)
        own->stranger = NO_THREAD;
    else if (own->warp != warp)
        own->stranger = (uint16_t)first_thread(own);
    own->lanes =
        (own->time == races->now && own->warp == warp ? own->lanes : 0) | LANE_BIT[thread % LANES];
    own->time = races->now;
    own->warp = warp;
    return NO_THREAD;
}
