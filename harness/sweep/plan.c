#include "harness/sweep/plan.h"

#include "harness/support/order.h"
#include "reference/hard.h"
#include "reference/tile_inputs.h"

#include <stdlib.h>

/* A run of magnitudes within one binade and one part of the envelope, and its points. */
typedef struct {
    Span span;
    uint64_t sign;
    bool mirrored;
    uint64_t points;
    double weight;
    uint64_t first_tile;
} Piece;

static uint64_t scaled(uint64_t value, uint64_t numerator, uint64_t denominator) {
    g_assert(denominator > 0);
    return (uint64_t)((__uint128_t)value * numerator / denominator);
}

static void add_piece(GArray *pieces, Span span, uint64_t sign, bool mirrored) {
    const Piece piece = {.span = span, .sign = sign, .mirrored = mirrored, .points = span.count};
    if (span.count)
        g_array_append_val(pieces, piece);
}

/* The range by binade and sign. Where `pair` is set, the values that come with both signs make one
 * mirrored piece, so that the reference is computed once for both. */
static GArray *cut_into_binades(Format format, Range range, bool pair) {
    const Span positive = range_side(format, range, false);
    const Span negative = range_side(format, range, true);
    const uint64_t paired = pair ? MIN(positive.count, negative.count) : 0;
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    for (int binade = 0; binade < binade_count(format); binade++) {
        const uint64_t first = binade_start(format, binade);
        const uint64_t end = binade_start(format, binade + 1);
        add_piece(pieces, span_overlap(positive, first, MIN(end, paired)), 0, true);
        add_piece(pieces, span_overlap(positive, MAX(first, paired), end), 0, false);
        add_piece(pieces, span_overlap(negative, MAX(first, paired), end), format_sign(format),
                  false);
    }
    return pieces;
}

static int by_size(const void *a, const void *b) {
    const uint64_t left = (*(Piece *const *)a)->span.count;
    const uint64_t right = (*(Piece *const *)b)->span.count;
    return (left > right) - (left < right);
}

/* Gives pieces equal shares of the samples; what a small one cannot use goes to the others. */
static void share_out(GPtrArray *pieces, uint64_t samples) {
    g_ptr_array_sort(pieces, by_size);
    for (guint i = 0; i < pieces->len; i++) {
        Piece *piece = pieces->pdata[i];
        piece->points = CLAMP(samples / (pieces->len - i), 1, piece->span.count);
        samples -= MIN(samples, piece->points);
    }
}

static void allot_samples(GArray *pieces, Format format, uint64_t samples) {
    g_autoptr(GPtrArray) busy = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    uint64_t busy_values = 0;
    uint64_t other_values = 0;
    FOR_EACH_VALUE(Piece, piece, pieces) {
        const int exponent = binade_of(format, piece->span.first) + format_etiny(format);
        const bool is_busy =
            format_is_wide(format) && exponent >= BUSY_FROM && exponent < BUSY_BELOW;
        g_ptr_array_add(is_busy ? busy : others, piece);
        *(is_busy ? &busy_values : &other_values) += piece->span.count;
    }
    const uint64_t to_busy = MIN(busy_values, samples - MIN(samples / 2, other_values));
    share_out(busy, to_busy);
    share_out(others, samples - to_busy);
}

/* The share of the range's length that each point of a piece stands for. */
static double point_weight(const Tally *tally, const Piece *piece) {
    const Format format = tally->target.input->format;
    const long double spacing = bits_spacing(format, piece->span.first);
    const long double length =
        (long double)bits_value(format, tally->range.hi) - bits_value(format, tally->range.lo);
    return (double)(spacing * piece->span.count / piece->points / fmaxl(length, spacing));
}

/* How many of a piece's values, from `from` on, lie in the same parts of the envelope. */
static uint64_t envelope_run(const Tally *tally, const Piece *piece, uint64_t from) {
    const uint64_t x = (piece->span.first + from) | piece->sign;
    const uint64_t mirror = piece->mirrored ? format_sign(tally->target.input->format) : 0;
    uint64_t inside = 1;
    uint64_t beyond = piece->span.count - from + 1;
    for (uint64_t length = beyond - 1; inside + 1 < beyond;
         length = inside + (beyond - inside) / 2) {
        const uint64_t last = x + length - 1;
        if (tally_envelope_bin(tally, last) == tally_envelope_bin(tally, x) &&
            tally_envelope_bin(tally, last | mirror) == tally_envelope_bin(tally, x | mirror))
            inside = length;
        else
            beyond = length;
    }
    return inside;
}

static uint64_t piece_tiles(const Piece *piece) {
    return (piece->points + TILE_POINTS - 1) / TILE_POINTS;
}

/* Cuts a piece where the envelope's parts meet, and appends what has points to the plan. */
static void append_cut(Plan *plan, const Tally *tally, const Piece *whole) {
    const uint64_t size = whole->span.count;
    for (uint64_t from = 0, length; from < size; from += length) {
        length = envelope_run(tally, whole, from);
        Piece part = *whole;
        part.span = (Span){whole->span.first + from, length};
        part.points =
            scaled(whole->points, from + length, size) - scaled(whole->points, from, size);
        part.weight = point_weight(tally, whole);
        part.first_tile = plan->tiles;
        plan->tiles += piece_tiles(&part);
        if (part.points)
            g_array_append_val(plan->pieces, part);
    }
}

Plan *plan_new(const Tally *tally, uint64_t samples, uint64_t seed) {
    const Format format = tally->target.input->format;
    Plan *plan = g_new0(Plan, 1);
    samples = samples ? samples : PLAN_WHOLE_LIMIT;
    plan->exhaustive = range_count(format, tally->range) <= samples;
    plan->samples = plan->exhaustive ? 0 : samples;
    plan->seed = seed;
    plan->pieces = g_array_new(FALSE, FALSE, sizeof(Piece));

    g_autoptr(GArray) binades =
        cut_into_binades(format, tally->range, plan->exhaustive && !format_is_integer(format));
    if (!plan->exhaustive)
        allot_samples(binades, format, samples);
    FOR_EACH_VALUE(const Piece, binade, binades)
        append_cut(plan, tally, binade);
    return plan;
}

void plan_free(Plan *plan) {
    if (plan)
        g_array_unref(plan->pieces);
    g_free(plan);
}

static int holds_tile(const void *key, const void *element) {
    const uint64_t index = *(const uint64_t *)key;
    const Piece *piece = element;
    return (index >= piece->first_tile + piece_tiles(piece)) - (index < piece->first_tile);
}

Tile plan_tile(const Plan *plan, uint64_t index, double *weight) {
    const Piece *piece =
        bsearch(&index, plan->pieces->data, plan->pieces->len, sizeof *piece, holds_tile);
    const uint64_t from = (index - piece->first_tile) * TILE_POINTS;
    const uint64_t count = MIN(piece->points - from, TILE_POINTS);
    const uint64_t start = scaled(piece->span.count, from, piece->points);
    const uint64_t size = scaled(piece->span.count, from + count, piece->points) - start;
    const uint64_t first = piece->span.first + start;
    *weight = piece->weight;
    Tile tile = tile_over((Span){first, size}, piece->sign, count,
                          random_bits(random_bits(plan->seed, 0), first | piece->sign));
    tile.mirrored = piece->mirrored;
    return tile;
}

Tile tile_over(Span span, uint64_t sign, uint64_t count, uint64_t seed) {
    g_assert(count > 0);
    return (Tile){
        .first = span.first,
        .stride = span.count / count,
        .seed = seed,
        .sign = sign,
        /* Rounded up, so that the last stratum ends just where the span does. */
        .stride_fraction = (uint32_t)(((span.count % count << 32) + count - 1) / count),
        .count = (uint32_t)count,
    };
}

GArray *plan_hard_inputs(Target target, Range range, const GArray *extra) {
    const Format format = target.input->format;
    uint64_t *magnitudes;
    const size_t count = hard_inputs(target, &magnitudes);
    GArray *inputs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_array_append_vals(inputs, magnitudes, (guint)count);
    for (size_t i = 0; i < count; i++)
        magnitudes[i] |= format_sign(format);
    g_array_append_vals(inputs, magnitudes, (guint)count);
    free(magnitudes);
    g_array_append_vals(inputs, (const uint64_t[]){range.lo, range.hi}, 2);
    if (extra)
        g_array_append_vals(inputs, extra->data, extra->len);

    g_array_sort(inputs, order_bits);
    uint64_t *xs = (void *)inputs->data;
    guint kept = 0;
    for (guint i = 0; i < inputs->len; i++)
        if (range_contains(format, range, xs[i]) && (kept == 0 || xs[kept - 1] != xs[i]))
            xs[kept++] = xs[i];
    return g_array_set_size(inputs, kept);
}

/* Whether x, which lies in the piece, is one of its samples. Rounding blurs its stratum by one. */
static bool is_drawn(const Plan *plan, const Piece *piece, uint64_t x) {
    const uint64_t guess =
        scaled(x - (piece->span.first | piece->sign), piece->points, piece->span.count);
    for (uint64_t point = guess - MIN(guess, 2); point <= guess + 2 && point < piece->points;
         point++) {
        double weight;
        const Tile tile = plan_tile(plan, piece->first_tile + point / TILE_POINTS, &weight);
        if (tile_input(&tile, point % TILE_POINTS) == x)
            return true;
    }
    return false;
}

void plan_drop_drawn(const Plan *plan, GArray *inputs) {
    uint64_t *xs = (void *)inputs->data;
    guint next = 0;
    guint kept = 0;
    for (int negative = 0; negative < 2; negative++) { /* the order of bit patterns */
        FOR_EACH_VALUE(const Piece, piece, plan->pieces) {
            const uint64_t first = piece->span.first | piece->sign;
            if ((piece->sign != 0) != negative)
                continue;
            for (; next < inputs->len && xs[next] < first + piece->span.count; next++)
                if (xs[next] < first || !is_drawn(plan, piece, xs[next]))
                    xs[kept++] = xs[next];
        }
    }
    g_array_remove_range(inputs, kept, next - kept);
}

void plan_append_inputs(const Plan *plan, Format format, GArray *inputs) {
    for (uint64_t index = 0; index < plan->tiles; index++) {
        double weight;
        Tile tile = plan_tile(plan, index, &weight);
        for (uint32_t side = 0; side <= tile.mirrored; side++, tile.sign = format_sign(format)) {
            const guint first = inputs->len;
            g_array_set_size(inputs, first + tile.count);
            tile_inputs(vector_level(), &tile, 0, tile.count,
                        &g_array_index(inputs, uint64_t, first));
        }
    }
}
