/* One finished sweep, as a results file holds it. */
#pragma once

#include "harness/compile/method.h"
#include "harness/results/bound.h"
#include "harness/results/memory_check.h"

/* Part `index` of `count`, from 0. A count of 0 or 1 is the whole. */
typedef struct {
    unsigned index, count;
} Shard;

/* This shard's run of `total` things, when the shards take nearly equal runs in order. */
Span shard_share(Shard shard, uint64_t total);

typedef enum {
    LIMIT_ULP,
    LIMIT_ULP_DISTANCE,
    LIMIT_ABS,
    LIMIT_REL,
    LIMIT_CLOSE,
    LIMIT_KINDS
} LimitKind;

/* What leaves a bound without a verdict, where the CPU's bits are in doubt: its outcome is another
 * with the doubtful products rounded, or fused; or the doubt, as that of a dump, cannot be tested.
 */
enum { DISSENT_UNFUSED = 1, DISSENT_FUSED = 2, DISSENT_UNTESTED = 4 };

/* An error bound, and the input of smallest magnitude that breaks it, if any does. */
typedef struct {
    LimitKind kind;
    double value;
    enum {
        LIMIT_CHECK,      /* one that the user gave */
        LIMIT_BUDGET,     /* an absolute error of 1e-2 to 1e-7: the usable range for it */
        LIMIT_REACH,      /* ten times the method's largest absolute error over one period */
        LIMIT_DOCUMENTED, /* the documented bound, which holds only over the documented range */
    } role;
    Witness failure;  /* its key is 0 */
    double rtol;      /* of LIMIT_CLOSE, which is |y - f| <= value + rtol |f| */
    unsigned dissent; /* unless this is 0, the bound has neither passed nor failed */
} Limit;

/* The result for a special input. */
typedef struct {
    char *label; /* "-0", "1/4 turn" */
    uint64_t x, y;
} Special;

/* The two causes of error, where code computes an angle a from x: |f(a) - f(x)| and |y - f(a)|. */
typedef enum { CAUSE_ANGLE, CAUSE_FUNCTION, CAUSE_COUNT } Cause;

/* The greatest error of one cause. */
typedef struct {
    Witness point;
    uint64_t angle;  /* computed there */
    double value;    /* from MPFR */
    double *binades; /* the greatest in each binade of x */
} Share;

/* What a sweep was made for. */
typedef enum {
    SCOPE_RANGE,
    SCOPE_PERIOD, /* this and the next are the two sweeps of `measure` */
    SCOPE_WHOLE,
    SCOPE_TABLE_SIZE, /* one of its series over sizes of a table */
    SCOPE_DUMP,
    SCOPE_HUNT,
    SCOPE_COUNT
} Scope;

/* As results files give them. Ends with NULL. */
extern const char *const SCOPE_NAMES[SCOPE_COUNT + 1];

typedef struct {
    Method *method;
    char *backend; /* this and the next two are as in Program */
    char *compiler;
    char *caveat;
    MemoryCheck memory; /* its worst and special inputs were tried too, and are not counted */
    Scope scope;
    bool mpfr; /* MPFR scored every point */
    bool exhaustive;
    uint64_t samples, seed; /* of a sampled sweep; hard inputs come on top of the samples */
    Shard shard;
    double seconds;        /* wall time, compiling aside */
    double device_seconds; /* of that, the time on the GPU */

    Tally *tally;
    int detail; /* see tally_fold; 0: every binade stands alone */
    union {     /* the errors of the tally's witnesses, from MPFR */
        struct {
            double max_ulp, max_abs, max_rel;
        };
        double maxima[MEASURE_COUNT];
    };
    Share shares[CAUSE_COUNT]; /* all zeros unless the method has an angle */
    /* If rtol > 0, the point that needs the greatest atol beside it. Files hold neither. */
    double rtol;
    Witness max_excess;
    GArray *limits;   /* of Limit */
    GArray *specials; /* of Special; empty for SCOPE_PERIOD */
    char *fault;      /* what went wrong at an infinite or NaN input; else NULL */
    Bound *bound;     /* what a proof established; else NULL */
    char *unproved;   /* why a proof left some or all of the range without a bound; else NULL */
} SweepRecord;

/* A record of SCOPE_RANGE with an empty tally and a copy of the method. */
SweepRecord *sweep_record_new(const Method *method, Range range, const char *backend);
void sweep_record_free(SweepRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SweepRecord, sweep_record_free)

/* Keeps the worse point; the binades are left alone. */
void share_merge(Format format, Share *into, const Share *from);

/* The same for both causes, with their binades. */
void shares_merge(Format format, Share into[CAUSE_COUNT], const Share from[CAUSE_COUNT]);

/* The error of one cause at a point, from MPFR. An angle that is not finite takes all the blame. */
double cause_error(const Method *method, Cause cause, uint64_t x, uint64_t angle, uint64_t y);

/* Sets the greatest errors from their witnesses. */
void sweep_record_certify(SweepRecord *record);

/* Whether the sweep saw every input of its range. If not, its maxima are lower bounds. */
bool record_complete(const SweepRecord *record);

/* The LIMIT_CHECK limit that fails at the smallest magnitude, or NULL if none does. */
const Limit *sweep_record_first_failure(const SweepRecord *record);

/* The first LIMIT_CHECK limit that has no verdict, or NULL. */
const Limit *sweep_record_undecided(const SweepRecord *record);

/* Keeps the earlier failure of each Limit. Both arrays hold the same limits, in the same order. */
void limits_merge(Format format, GArray *into, const GArray *from);
