/* What tells `merge` that shards are parts of one job. */
#pragma once

#include "harness/jobs/hunt/hunt.h"
#include "harness/jobs/measure/measure.h"

/* Marks results as this request's shard, if it is one, with what `merge` must find alike in all:
 * the command, the request, and the methods down to their compiled code. */
bool shard_mark(Results *results, const char *command, const SweepRequest *request,
                const Device *device, const Method *const *methods, size_t count, GError **error);

/* Beyond what any shards share, those of `measure` must agree on the known inputs, and on the card
 * if they timed it. */
bool shard_mark_measure(const MeasureJob *job, Results *results, GError **error);

/* Those of `hunt` must agree on the kind of search and its time. */
bool shard_mark_hunt(Results *results, const HuntRequest *request, const Device *device,
                     const Method *method, GError **error);
