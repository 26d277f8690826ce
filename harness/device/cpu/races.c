#include "harness/device/cpu/races.h"

#include "harness/device/cpu/runtime/memory.h"

#include "harness/support/each.h"

#include <glib.h>

/* A function that would crowd the registers of the usual case. */
#define APART static __attribute__((noinline))

/* A time is a block's number, above a count of the barriers of any kind in it. 0 is never. */
enum { BLOCK_SHIFT = 32 };

/* Who has touched a word or a line in one way. One warp is enough: a touch that is ordered before a
 * later one gives way to it, and another warp's that is not will race with whatever that would. */
typedef struct Touch {
    uint64_t time;
    Lanes lanes;
    uint16_t warp;
    bool split;   /* of a line: the words in `lanes` have touches of their own, and the rest none */
    bool retimed; /* of a word: some of its lanes came later, as `lane_times` has it */
} Touch;

/* A touch of consecutive words, one for each lane. */
typedef struct {
    size_t first;
    Touch touch;
} Run;

/* For each kind of touch, there is one for each line of LANES words; and one for each word of the
 * lines that have been split. Both are made as they are needed. */
struct Shadow {
    unsigned shift; /* from bytes to words */
    size_t line_count;
    bool per_block; /* it is shared memory, which each block finds anew */
    Touch *lines[TOUCHES], *words[TOUCHES];
    /* Most arrays are only written, in rising order, which is no race. As long as that is so, the
     * writes are just listed, as Run values. After that this is NULL. */
    GArray *runs;
    size_t runs_end; /* the word after them */
};

/* For each lane, and each other lane, the time before which the other's touches are ordered. */
typedef uint64_t Ordered[LANES][LANES];

struct Races {
    uint64_t now, start, barrier; /* the last two: of the block, and of its last __syncthreads */
    GPtrArray *shadows;
    Ordered *ordered;       /* for each warp; NULL until one passes __syncwarp */
    GHashTable *lane_times; /* a Touch to a time for each lane; likewise */
    GArray *published;      /* for each block, the time of its last races_synchronise */
    uint32_t synchronised;  /* a bit for each warp of this block that sees what is published */
};

static void shadow_free(void *data) {
    Shadow *shadow = data;
    for (TouchKind kind = 0; kind < TOUCHES; kind++) {
        g_free(shadow->lines[kind]);
        g_free(shadow->words[kind]);
    }
    g_clear_pointer(&shadow->runs, g_array_unref);
    g_free(shadow);
}

Races *races_new(void) {
    Races *races = g_new0(Races, 1);
    races->shadows = g_ptr_array_new_with_free_func(shadow_free);
    races->published = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    return races;
}

void races_free(Races *races) {
    if (!races)
        return;
    g_ptr_array_unref(races->shadows);
    g_free(races->ordered);
    g_clear_pointer(&races->lane_times, g_hash_table_unref);
    g_array_unref(races->published);
    g_free(races);
}

Shadow *races_watch(Races *races, size_t size, unsigned grain, bool per_block) {
    Shadow *shadow = g_new(Shadow, 1);
    *shadow = (Shadow){g_bit_nth_lsf(grain, -1), size / grain / LANES + 1, .per_block = per_block,
                       .runs = g_array_new(FALSE, FALSE, sizeof(Run))};
    g_ptr_array_add(races->shadows, shadow);
    return shadow;
}

void races_start_block(Races *races, uint32_t block) {
    races->now = races->start = races->barrier = (uint64_t)block << BLOCK_SHIFT | 1;
    races->synchronised = 0;
}

void races_pass_barrier(Races *races) {
    races->barrier = ++races->now;
    races->synchronised = races->synchronised ? UINT32_MAX : 0;
}

/* Each of the lanes learns of all that any of them knew. */
void races_pass_warp_barrier(Races *races, uint32_t warp, Lanes lanes) {
    if (!races->ordered) {
        races->ordered = g_new0(Ordered, WARP_LIMIT);
        races->lane_times = g_hash_table_new_full(NULL, NULL, NULL, g_free);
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

void races_synchronise(Races *races, uint32_t warp) {
    const guint block = races->now >> BLOCK_SHIFT;
    g_array_set_size(races->published, block + 1);
    g_array_index(races->published, uint64_t, block) = ++races->now;
    races->synchronised |= 1U << warp;
}

/* The access at hand. */
typedef struct {
    Races *races;
    Shadow *shadow;
    TouchKind kind;
    uint16_t warp;
} Toucher;

/* Whether a touch is ordered before all that the warp does from now on. */
INLINE bool is_past(Toucher by, const Touch *touch) {
    const Races *races = by.races;
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): word_at sets what it gives */
    if (!touch->time ||
        (touch->time < races->barrier && (touch->time >= races->start || by.shadow->per_block)))
        return true;
    return races->synchronised >> by.warp & 1 && !by.shadow->per_block &&
           touch->time < g_array_index(races->published, uint64_t, touch->time >> BLOCK_SHIFT);
}

INLINE bool is_own(Toucher by, const Touch *touch) {
    return touch->warp == by.warp && touch->time >= by.races->start;
}

INLINE bool conflicts(Toucher by, TouchKind kind) {
    return by.shadow->lines[kind] && (kind != by.kind || kind == TOUCH_WRITE);
}

/* Whether a touch has nothing to add to one by these lanes. */
INLINE bool gives_way(Toucher by, const Touch *touch, Lanes lanes) {
    return is_past(by, touch) || (touch->lanes == lanes && is_own(by, touch));
}

/* Notes at once that consecutive lanes touch a line, each an equal share in their order. False
 * means that its words must be touched one by one. */
INLINE bool touch_line(Toucher by, size_t line, Lanes lanes) {
#pragma GCC unroll 3
    for (TouchKind kind = 0; kind < TOUCHES; kind++) {
        const Touch *other = conflicts(by, kind) ? &by.shadow->lines[kind][line] : NULL;
        if (other && (other->split || !gives_way(by, other, lanes)))
            return false;
    }
    Touch *own = &by.shadow->lines[by.kind][line];
    if (own->split || !gives_way(by, own, lanes))
        return !own->split && !is_own(by, own);
    *own = (Touch){by.races->now, lanes, .warp = by.warp};
    return true;
}

/* The same for a whole warp and a run of bytes, of which each lane has `width`. */
INLINE bool touch_run(Toucher by, uint64_t at, uint32_t width) {
    const uint64_t word = at >> by.shadow->shift;
    const uint32_t lines = width >> by.shadow->shift;
    const uint32_t share = LANES >> __builtin_ctz(lines);
    bool done = word % LANES == 0;
    for (uint32_t i = 0; done && i < lines; i++)
        done = touch_line(by, word / LANES + i, (Lanes)ones(share) << i * share);
    return done;
}

/* Gives each word of a line the touch of the lane whose share it is. */
static void split_line(Shadow *shadow, TouchKind kind, size_t line) {
    if (!shadow->words[kind])
        shadow->words[kind] = g_new(Touch, shadow->line_count * LANES);
    Touch *whole = &shadow->lines[kind][line];
    Touch *words = &shadow->words[kind][line * LANES];
    const Lanes first = whole->lanes & -whole->lanes;
    const unsigned count = first ? __builtin_popcount(whole->lanes) : 0;
    for (unsigned word = 0; first && word < LANES; word++)
        words[word] = (Touch){whole->time, first << word * count / LANES, .warp = whole->warp};
    *whole = (Touch){.lanes = first ? ALL_LANES : 0, .split = true};
}

INLINE Touch *word_at(Shadow *shadow, TouchKind kind, size_t word) {
    Touch *line = &shadow->lines[kind][word / LANES];
    if (!line->split)
        split_line(shadow, kind, word / LANES);
    if (!(line->lanes & LANE_BIT[word % LANES]))
        shadow->words[kind][word] = (Touch){0};
    line->lanes |= LANE_BIT[word % LANES];
    return &shadow->words[kind][word];
}

/* Whether one lane's part in a touch is ordered before what another lane of its warp does now. */
static bool lane_is_past(const Races *races, const Touch *touch, uint32_t earlier, uint32_t lane) {
    const uint64_t *times = touch->retimed ? g_hash_table_lookup(races->lane_times, touch) : NULL;
    const uint64_t time = times ? MAX(times[earlier], touch->time) : touch->time;
    return earlier == lane || (races->ordered && races->ordered[touch->warp][lane][earlier] > time);
}

/* Looks for two threads that nothing orders, given a touch that is not past. */
INLINE bool find_rivals(Toucher by, const Touch *touch, Lanes lanes, Pass *pass) {
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = __builtin_ctz(lanes);
        EACH_LANE_OF(earlier, touch->lanes) {
            if (is_own(by, touch) && lane_is_past(by.races, touch, earlier, lane))
                continue;
            pass->fault.thread = by.warp * LANES + lane;
            pass->fault.other_thread = touch->warp * LANES + earlier;
            pass->fault.other_block = touch->time >> BLOCK_SHIFT;
            return true;
        }
    }
    return false;
}

/* Adds lanes to a touch of their own warp. */
static void join(Races *races, Touch *touch, Lanes lanes) {
    touch->lanes |= lanes;
    if (touch->time == races->now || !races->lane_times)
        return;
    uint64_t *times = g_hash_table_lookup(races->lane_times, touch);
    if (!times)
        g_hash_table_insert(races->lane_times, touch, times = g_new0(uint64_t, LANES));
    EACH_LANE_OF(lane, lanes) {
        times[lane] = races->now;
    }
    touch->retimed = true;
}

/* Notes that the lanes all touch a word; only one may write. A write that `repeats` the word's
 * value has no race with other writes. Gives false after a race. */
INLINE bool touch_word(Toucher by, size_t word, Lanes lanes, bool repeats, Pass *pass) {
#pragma GCC unroll 3
    for (TouchKind kind = 0; kind < TOUCHES; kind++) {
        const Touch *line = conflicts(by, kind) ? &by.shadow->lines[kind][word / LANES] : NULL;
        if (!line || (repeats && kind == TOUCH_WRITE) || (!line->split && is_past(by, line)))
            continue;
        const Touch *other = word_at(by.shadow, kind, word);
        if (UNLIKELY(!is_past(by, other)) && find_rivals(by, other, lanes, pass))
            return false;
    }
    Touch *own = word_at(by.shadow, by.kind, word);
    if ((by.kind == TOUCH_WRITE && !repeats) || gives_way(by, own, lanes))
        *own = (Touch){by.races->now, lanes, .warp = by.warp};
    else if (is_own(by, own))
        join(by.races, own, lanes);
    return true;
}

/* Splits a line for touch_fresh, unless a touch of another kind may stand in the way. */
INLINE Touch *quiet_line(Toucher by, size_t line) {
    if (line >= by.shadow->line_count)
        return NULL;
    for (TouchKind kind = 0; kind < TOUCHES; kind++) {
        const Touch *lines = kind == by.kind ? NULL : by.shadow->lines[kind];
        if (lines && (lines[line].split || !is_past(by, &lines[line])))
            return NULL;
    }
    if (!by.shadow->lines[by.kind][line].split)
        split_line(by.shadow, by.kind, line);
    return &by.shadow->lines[by.kind][line];
}

/* Takes the lanes in turn, for as long as each is the first to touch its one word, as in most
 * kernels. That is several times as fast as touch_word. Gives the lanes that are left. */
APART Lanes touch_fresh(const Toucher *by, const Touch *fresh, const uint64_t *at, Lanes lanes) {
    const unsigned shift = by->shadow->shift;
    while (lanes) {
        const size_t first = at[__builtin_ctz(lanes)] >> shift & -(size_t)LANES;
        Touch *line = quiet_line(*by, first / LANES);
        if (!line)
            return lanes;
        Touch *words = &by->shadow->words[by->kind][first];
        Lanes touched = line->lanes;
        size_t word = 0;
        for (; lanes; lanes &= lanes - 1) {
            word = (at[__builtin_ctz(lanes)] >> shift) - first;
            if (word >= LANES || touched >> word & 1)
                break;
            touched |= 1U << word;
            words[word] = *fresh;
            words[word].lanes = lanes & -lanes;
        }
        line->lanes = touched;
        if (word < LANES)
            break;
    }
    return lanes;
}

/* Whether a lane stores to global memory what is there, once the lanes before it have stored. The
 * later parts of a vector are not known yet. */
static bool repeats_value(const Warp *warp, Lanes mask, uint32_t lane, const Access *access,
                          const void *old) {
    const size_t step = access->width == 8 ? sizeof *warp->wide : sizeof *warp->narrow;
    const char *values = access->width == 8 ? (const char *)warp->wide : (const char *)warp->narrow;
    for (uint32_t earlier = lane; earlier-- > 0;)
        if (mask & LANE_BIT[earlier] && warp->at[earlier] == warp->at[lane]) {
            old = values + earlier * step;
            break;
        }
    return access->width == access->align && memcmp(old, values + lane * step, access->width) == 0;
}

/* With `together`, the lanes all touch the first one's place. */
APART bool touch_lanes(const Toucher *by, Pass *pass, const Warp *warp, Lanes mask,
                       const Access *access, uint32_t object, bool together) {
    const Region *region = &pass->regions[object];
    const unsigned shift = by->shadow->shift;
    const bool plain = !together && access->object && access->align == 1U << shift;
    const Lanes left =
        plain ? touch_fresh(by, &(Touch){by->races->now, .warp = by->warp}, warp->at, mask) : mask;
    const bool may_repeat = by->kind == TOUCH_WRITE && !by->shadow->per_block;
    EACH_LANE_OF(lane, together ? 1 : left) {
        const uint64_t at = warp->at[lane] - (access->object ? 0 : region->address);
        if (out_of_bounds(at, region->size, access->align, access->align))
            continue;
        for (size_t word = at >> shift; word < (at + access->align) >> shift; word++) {
            if (touch_word(*by, word, together ? mask : LANE_BIT[lane], false, pass) ||
                (may_repeat && repeats_value(warp, mask, lane, access, region->data + at) &&
                 touch_word(*by, word, LANE_BIT[lane], true, pass)))
                continue;
            pass->fault.kind = by->shadow->per_block ? FAULT_RACE : FAULT_GLOBAL_RACE;
            pass->fault.object = object;
            pass->fault.offset = (int64_t)(word << shift);
            pass->fault.width = access->width;
            pass->fault.step = access->step;
            return false;
        }
    }
    return true;
}

/* Lists a write by the first lanes of a warp, unless it falls short of the last one's end. */
INLINE bool list_run(Toucher by, size_t first, Lanes lanes) {
    if (by.kind != TOUCH_WRITE || first < by.shadow->runs_end || lanes & (lanes + 1))
        return false;
    g_array_append_vals(by.shadow->runs, &(Run){first, {by.races->now, lanes, .warp = by.warp}}, 1);
    by.shadow->runs_end = first + LANES - __builtin_clz(lanes);
    return true;
}

APART void settle_runs(Shadow *shadow) {
    shadow->lines[TOUCH_WRITE] = shadow->runs->len ? g_new0(Touch, shadow->line_count) : NULL;
    FOR_EACH_VALUE(const Run, run, shadow->runs) {
        const Touch touch = run->touch;
        const bool whole = touch.lanes == ALL_LANES && run->first % LANES == 0;
        if (whole)
            shadow->lines[TOUCH_WRITE][run->first / LANES] = touch;
        EACH_LANE_OF(lane, whole ? 0 : touch.lanes) {
            *word_at(shadow, TOUCH_WRITE, run->first + lane) =
                (Touch){touch.time, LANE_BIT[lane], .warp = touch.warp};
        }
    }
    g_clear_pointer(&shadow->runs, g_array_unref);
}

bool races_touch(Races *races, Pass *pass, const Warp *warp, Lanes mask, const Access *access,
                 uint32_t object, uint64_t stride) {
    const Region *region = &pass->regions[object];
    const Toucher by = {races, region->shadow, access->touch, warp->first / LANES};
    const uint64_t at = warp->at[0] - (access->object ? 0 : region->address);
    const bool run = stride == access->align && at < region->size &&
                     (LANES - __builtin_clz(mask)) * stride <= region->size - at;
    if (by.shadow->runs) {
        if (run && stride == 1U << by.shadow->shift && list_run(by, at >> by.shadow->shift, mask))
            return true;
        settle_runs(by.shadow);
    }
    if (UNLIKELY(!by.shadow->lines[by.kind]))
        by.shadow->lines[by.kind] = g_new0(Touch, by.shadow->line_count);
    return (run && mask == ALL_LANES && touch_run(by, at, access->align)) ||
           touch_lanes(&by, pass, warp, mask, access, object, !stride && by.kind != TOUCH_WRITE);
}
