#include "harness/results/sweep_record.h"

#include "reference/exact.h"

const char *const SCOPE_NAMES[SCOPE_COUNT + 1] = {
    [SCOPE_RANGE] = "range",           [SCOPE_PERIOD] = "period", [SCOPE_WHOLE] = "whole",
    [SCOPE_TABLE_SIZE] = "table-size", [SCOPE_DUMP] = "dump",     [SCOPE_HUNT] = "hunt"};

static void special_clear(void *special) {
    g_free(((Special *)special)->label);
}

SweepRecord *sweep_record_new(const Method *method, Range range, const char *backend) {
    SweepRecord *record = g_new0(SweepRecord, 1);
    record->method = method_copy(method);
    record->backend = g_strdup(backend);
    record->tally = tally_new(method->target, range);
    for (Cause cause = 0; method->angle && cause < CAUSE_COUNT; cause++)
        record->shares[cause].binades = g_new0(double, binade_count(method->target.input->format));
    record->limits = g_array_new(false, true, sizeof(Limit));
    record->specials = g_array_new(false, true, sizeof(Special));
    g_array_set_clear_func(record->specials, special_clear);
    return record;
}

void sweep_record_free(SweepRecord *record) {
    if (!record)
        return;
    method_free(record->method);
    g_free(record->backend);
    g_free(record->compiler);
    g_free(record->caveat);
    g_free(record->fault);
    bound_free(record->bound);
    g_free(record->unproved);
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        g_free(record->shares[cause].binades);
    tally_free(record->tally);
    g_array_unref(record->limits);
    g_array_unref(record->specials);
    g_free(record);
}

static Score witness_score(Target target, const Witness *witness) {
    return witness->found ? exact_score(target, witness->x, witness->y) : (Score){0};
}

void share_merge(Format format, Share *into, const Share *from) {
    witness_merge(format, &into->point, &from->point);
    if (from->point.found && into->point.x == from->point.x)
        into->angle = from->angle;
}

void shares_merge(Format format, Share into[CAUSE_COUNT], const Share from[CAUSE_COUNT]) {
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
        share_merge(format, &into[cause], &from[cause]);
        for (int binade = 0; binade < binade_count(format); binade++)
            into[cause].binades[binade] =
                MAX(into[cause].binades[binade], from[cause].binades[binade]);
    }
}

double cause_error(const Method *method, Cause cause, uint64_t x, uint64_t angle, uint64_t y) {
    const Target native = method_native_target(method);
    if (!bits_finite(native.input->format, angle))
        return cause == CAUSE_ANGLE ? INFINITY : 0;
    return cause == CAUSE_ANGLE ? exact_difference(native, angle, method->target, x)
                                : fabs(exact_score(native, angle, y).error);
}

void sweep_record_certify(SweepRecord *record) {
    const Tally *tally = record->tally;
    record->max_ulp = witness_score(tally->target, &tally->max_ulp).ulps;
    record->max_abs = fabs(witness_score(tally->target, &tally->max_abs).error);
    record->max_rel = score_measure(witness_score(tally->target, &tally->max_rel), MEASURE_REL);
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
        Share *share = &record->shares[cause];
        if (share->point.found)
            share->value =
                cause_error(record->method, cause, share->point.x, share->angle, share->point.y);
    }
}

bool record_complete(const SweepRecord *record) {
    return record->exhaustive && record->shard.count <= 1;
}

const Limit *sweep_record_first_failure(const SweepRecord *record) {
    const Format format = record->tally->target.input->format;
    const Limit *first = NULL;
    Witness earliest = {0};
    FOR_EACH_VALUE(const Limit, limit, record->limits) {
        if (limit->role != LIMIT_CHECK || !limit->failure.found || limit->dissent)
            continue;
        witness_merge(format, &earliest, &limit->failure);
        if (!first || earliest.x != first->failure.x)
            first = limit;
    }
    return first;
}

const Limit *sweep_record_undecided(const SweepRecord *record) {
    FOR_EACH_VALUE(const Limit, limit, record->limits)
        if (limit->role == LIMIT_CHECK && limit->dissent)
            return limit;
    return NULL;
}

Span shard_share(Shard shard, uint64_t total) {
    const unsigned count = MAX(shard.count, 1);
    const uint64_t extra = total % count; /* the first shards take one more */
    return (Span){total / count * shard.index + MIN(shard.index, extra),
                  total / count + (shard.index < extra)};
}

void limits_merge(Format format, GArray *into, const GArray *from) {
    FOR_EACH_VALUE(Limit, limit, into)
        witness_merge(format, &limit->failure, &g_array_index(from, Limit, limit_index).failure);
}
