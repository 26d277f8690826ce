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
    g_free(record->caveat);
    tally_free(record->tally);
    g_array_unref(record->limits);
    g_array_unref(record->specials);
    g_free(record);
}

static Score witness_score(Target target, const Witness *witness) {
    return witness->found ? exact_score(target, witness->x, witness->y) : (Score){0};
}

void sweep_record_certify(SweepRecord *record) {
    const Tally *tally = record->tally;
    record->max_ulp = witness_score(tally->target, &tally->max_ulp).ulps;
    record->max_abs = fabs(witness_score(tally->target, &tally->max_abs).error);
}

bool record_complete(const SweepRecord *record) {
    return record->exhaustive && record->shard.count <= 1;
}

const Limit *sweep_record_first_failure(const SweepRecord *record) {
    const Format format = record->tally->target.input->format;
    const Limit *first = NULL;
    Witness earliest = {0};
    FOR_EACH_VALUE(const Limit, limit, record->limits) {
        if (limit->role != LIMIT_CHECK || !limit->failure.found)
            continue;
        witness_merge(format, &earliest, &limit->failure);
        if (!first || earliest.x != first->failure.x)
            first = limit;
    }
    return first;
}

Span shard_share(Shard shard, uint64_t total) {
    const unsigned count = MAX(shard.count, 1);
    const uint64_t extra = total % count; /* the first shards take one more */
    return (Span){total / count * shard.index + MIN(shard.index, extra),
                  total / count + (shard.index < extra)};
}

void limits_merge(Format format, GArray *into, const GArray *from) {
    for (guint i = 0; i < into->len; i++) {
        Limit *limit = &g_array_index(into, Limit, i);
        witness_merge(format, &limit->failure, &g_array_index(from, Limit, i).failure);
        limit->excused |= g_array_index(from, Limit, i).excused;
    }
}
