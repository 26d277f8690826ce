#include "harness/results/tally.h"

enum { FOLD_RUN = 32, ENVELOPE_TURNS = 16 };

Tally *tally_new(Target target, Range range) {
    const Format format = target.input->format;
    Tally *tally = g_new0(Tally, 1);
    tally->target = target;
    tally->range = range;
    tally->total = figures_empty();
    tally->binades = g_new(Figures, binade_count(format));
    for (int binade = 0; binade < binade_count(format); binade++)
        tally->binades[binade] = figures_empty();

    const double width = bits_value(format, range.hi) - bits_value(format, range.lo);
    tally->has_envelope = width > 0 && width <= ENVELOPE_TURNS * unit_turn(target.unit);
    for (int bin = 0; bin < ENVELOPE_BINS; bin++) {
        tally->envelope_min[bin] = INFINITY;
        tally->envelope_max[bin] = -INFINITY;
    }
    return tally;
}

void tally_free(Tally *tally) {
    if (tally)
        g_free(tally->binades);
    g_free(tally);
}

int tally_envelope_bin(const Tally *tally, uint64_t x) {
    if (!tally->has_envelope)
        return 0;
    const Format format = tally->target.input->format;
    const double lo = bits_value(format, tally->range.lo);
    const double share = (bits_value(format, x) - lo) / (bits_value(format, tally->range.hi) - lo);
    return (int)CLAMP(share * ENVELOPE_BINS, 0, ENVELOPE_BINS - 1);
}

static void widen_envelope(Tally *tally, int bin, double low, double high) {
    tally->envelope_min[bin] = MIN(tally->envelope_min[bin], low);
    tally->envelope_max[bin] = MAX(tally->envelope_max[bin], high);
}

/* Adds the figures of points that share the binade and the part of the envelope of x. */
static void add_figures(Tally *tally, uint64_t x, const Figures *figures) {
    figures_merge(&tally->total, figures);
    figures_merge(&tally->binades[binade_of(tally->target.input->format, x)], figures);
    if (tally->has_envelope)
        widen_envelope(tally, tally_envelope_bin(tally, x), figures->min_error, figures->max_error);
}

static void add_squares(Tally *tally, double squares, uint64_t points, double weight) {
    tally->weight += weight * (double)points;
    if (weight > 0) /* or else 0 times an infinite error would be a NaN */
        tally->squares += weight * squares;
}

void tally_add_point(Tally *tally, uint64_t x, uint64_t y, Score score, double weight) {
    const Format format = tally->target.input->format;
    Figures figures = figures_empty();
    figures_add(&figures, tally->target.type->format, x, y, score);
    add_figures(tally, x, &figures);
    add_squares(tally, score.error * score.error, 1, weight);
    tally->histogram[histogram_bin(score.ulps)]++;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        witness_merge(format, &tally->worst[measure],
                      &(Witness){true, x, y, score_key(score_measure(score, measure))});
}

void tally_add_tile(Tally *tally, const Tile *tile, const TileScore *score, double weight) {
    Figures figures = score->figures;
    if (tile->sign && tally->target.fn->odd) {
        figures.min_error = -score->figures.max_error;
        figures.max_error = -score->figures.min_error;
    }
    add_figures(tally, tile->first | tile->sign, &figures);
    add_squares(tally, score->squares, figures.points, weight);
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++)
        tally->histogram[bin] += score->histogram[bin];
}

void witness_merge(Format format, Witness *into, const Witness *from) {
    if (!from->found || (into->found && from->key < into->key))
        return;
    if (into->found && from->key == into->key) {
        const uint64_t old = bits_magnitude(format, into->x);
        const uint64_t new = bits_magnitude(format, from->x);
        if (new > old || (new == old && from->x > into->x))
            return;
    }
    *into = *from;
}

void witness_append(GArray *inputs, const Witness *witness) {
    if (witness->found)
        g_array_append_val(inputs, witness->x);
}

void tally_merge(Tally *into, const Tally *from) {
    const Format format = into->target.input->format;
    figures_merge(&into->total, &from->total);
    for (int binade = 0; binade < binade_count(format); binade++)
        figures_merge(&into->binades[binade], &from->binades[binade]);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        witness_merge(format, &into->worst[measure], &from->worst[measure]);
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++)
        into->histogram[bin] += from->histogram[bin];
    into->mirrored += from->mirrored;
    into->asymmetric += from->asymmetric;
    into->squares += from->squares;
    into->weight += from->weight;
    for (int bin = 0; bin < ENVELOPE_BINS; bin++)
        widen_envelope(into, bin, from->envelope_min[bin], from->envelope_max[bin]);
}

double tally_rms(const Tally *tally) {
    return tally->weight > 0 ? sqrt(tally->squares / tally->weight) : 0;
}

int tally_fold_end(Format format, int detail, int binade) {
    const int exponent = binade + format_etiny(format);
    int length = 1;
    if (detail && exponent < -detail)
        length = (-detail - 1 - exponent) % FOLD_RUN + 1;
    else if (detail && exponent >= detail)
        length = FOLD_RUN - (exponent - detail) % FOLD_RUN;
    return MIN(binade + length, binade_count(format));
}

void tally_fold(Tally *tally, int detail) {
    const Format format = tally->target.input->format;
    for (int binade = 0; binade < binade_count(format); binade++) {
        if (tally->binades[binade].points == 0)
            continue;
        for (int other = binade + 1; other < tally_fold_end(format, detail, binade); other++) {
            figures_merge(&tally->binades[binade], &tally->binades[other]);
            tally->binades[other] = figures_empty();
        }
    }
}
