#include "harness/device/cpu/footprint.h"

/* A line is as many bytes as a word has bits. */
enum { LINE = 64, EXTENT_LIMIT = 64 };

/* The blocks are as large as the array asks, but only the pages that are used cost anything. */
struct Footprint {
    const uint8_t *array;
    size_t size;
    struct Marks {
        uint64_t *lines; /* a bit for each byte; NULL until one is set */
        size_t first, last;
        uint8_t *before; /* each line that is written, as it was until then */
    } marks[TOUCHES];
};

Footprint *footprint_new(const uint8_t *array, size_t size) {
    return g_memdup2(&(Footprint){array, .size = size}, sizeof(Footprint));
}

void footprint_free(Footprint *footprint) {
    for (TouchKind kind = 0; footprint && kind < TOUCHES; kind++) {
        g_free(footprint->marks[kind].lines);
        g_free(footprint->marks[kind].before);
    }
    g_free(footprint);
}

static size_t line_size(const Footprint *footprint, size_t line) {
    return MIN(LINE, footprint->size - line * LINE);
}

void footprint_mark(Footprint *footprint, TouchKind kind, uint64_t at, uint64_t width) {
    struct Marks *marks = &footprint->marks[kind];
    if (at >= footprint->size || width > footprint->size - at)
        return;
    if (!marks->lines)
        *marks = (struct Marks){g_new0(uint64_t, footprint->size / LINE + 1), SIZE_MAX, 0,
                                kind == TOUCH_READ ? NULL : g_malloc(footprint->size)};
    for (uint64_t count; width; at += count, width -= count) {
        const size_t line = at / LINE;
        count = MIN(width, LINE - at % LINE);
        if (!marks->lines[line]) {
            marks->first = MIN(marks->first, line);
            marks->last = MAX(marks->last, line);
            if (marks->before)
                memcpy(marks->before + line * LINE, footprint->array + line * LINE,
                       line_size(footprint, line));
        }
        marks->lines[line] |= UINT64_MAX >> (LINE - count) << at % LINE;
    }
}

static bool has_changed(const Footprint *footprint, const struct Marks *marks) {
    for (size_t line = marks->first; marks->before && line <= marks->last; line++)
        if (marks->lines[line] &&
            memcmp(marks->before + line * LINE, footprint->array + line * LINE,
                   line_size(footprint, line)) != 0)
            return true;
    return false;
}

/* The first byte from `at` on that is marked, or is not; or else the end of the last line. */
static size_t find(const struct Marks *marks, size_t at, bool marked) {
    for (; at / LINE <= marks->last; at += LINE - at % LINE) {
        const uint64_t word = marks->lines[at / LINE];
        const uint64_t rest = (marked ? word : ~word) >> at % LINE;
        if (rest)
            return at + __builtin_ctzll(rest);
    }
    return at;
}

void footprint_list(const Footprint *footprint, GArray *extents) {
    for (TouchKind kind = 0; kind < TOUCHES; kind++) {
        const struct Marks *marks = &footprint->marks[kind];
        Extent extent = {footprint->array, .end = marks->first * LINE, kind != TOUCH_READ,
                         kind == TOUCH_ATOMIC, has_changed(footprint, marks)};
        for (int count = 0; marks->lines && count < EXTENT_LIMIT; count++) {
            extent.start = find(marks, extent.end, true);
            extent.end = find(marks, extent.start, false);
            if (extent.start == extent.end)
                break;
            g_array_append_val(extents, extent);
        }
    }
}
