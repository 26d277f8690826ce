/* Everything that is counted over the points of a sweep. Tallies of parts merge into the tally of
 * the whole, in any order. */
#pragma once

#include "harness/results/range.h"
#include "reference/tile.h"

enum { ENVELOPE_BINS = 256 };

/* An input that stands out, with its result. */
typedef struct {
    bool found;
    uint64_t x, y;
    double key; /* what it was ranked by: see score_key */
} Witness;

typedef struct {
    Target target;
    Range range;
    Figures total;
    Figures *binades; /* binade_count(format) of them, both signs together */
    union {
        struct {
            Witness max_ulp, max_abs, max_rel;
        };
        Witness worst[MEASURE_COUNT];
    };
    uint64_t histogram[HISTOGRAM_BINS];
    uint64_t mirrored;   /* pairs x, -x whose results were compared */
    uint64_t asymmetric; /* those that break the function's symmetry */

    /* The RMS error is sqrt(squares / weight). A sweep's weights are shares of its range. */
    double squares, weight;

    /* The least and greatest y - f(x) in equal parts of the range; +inf and -inf where a part has
     * no point. Only a range of at most 16 turns has an envelope. */
    bool has_envelope;
    double envelope_min[ENVELOPE_BINS], envelope_max[ENVELOPE_BINS];
} Tally;

Tally *tally_new(Target target, Range range);
void tally_free(Tally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tally, tally_free)

/* Adds one finite x, whose score is not open. */
void tally_add_point(Tally *tally, uint64_t x, uint64_t y, Score score, double weight);

/* Adds a tile that lies within one part of the envelope, giving each point `weight`. A tile does
 * not know its worst inputs, so those are left to the caller. */
void tally_add_tile(Tally *tally, const Tile *tile, const TileScore *score, double weight);

/* Adds a tally of other points of the same target and range. */
void tally_merge(Tally *into, const Tally *from);

/* Keeps the worse of two witnesses: the greater key, then the smaller |x|, then the positive x. */
void witness_merge(Format format, Witness *into, const Witness *from);

/* Appends its input, if it was found, to an array of uint64_t. */
void witness_append(GArray *inputs, const Witness *witness);

/* The part of the envelope that holds x. It never falls as x grows. */
int tally_envelope_bin(const Tally *tally, uint64_t x);

double tally_rms(const Tally *tally);

/* Joins the binades whose exponent is below -detail, or at least detail, in runs of 32. Each run's
 * figures move to its lowest binade that has points. This keeps a results file small. */
void tally_fold(Tally *tally, int detail);

/* One past the last binade whose points are counted in tally->binades[binade], after such a fold.
 * A detail of 0 means that there was none. */
int tally_fold_end(Format format, int detail, int binade);
