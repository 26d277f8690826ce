#include "harness/device/scoring.h"

#include "harness/compile/join.h"

bool scoring_start(Scoring *scoring, Module *module, const Reference *reference, GError **error) {
    scoring->module = module;
    if (!module)
        return false;
    const Device *device = module->device;
    return (scoring->nodes = buffer_new(device, &reference->nodes, sizeof(Nodes), error)) &&
           (scoring->open = buffer_new(device, NULL, OPEN_CAPACITY * sizeof(OpenPoint), error)) &&
           scoring_set_reference(scoring, reference, error);
}

bool scoring_set_reference(Scoring *scoring, const Reference *reference, GError **error) {
    const size_t size = reference_fields(reference->target.input->format) * sizeof(Reduction);
    buffer_free(scoring->reductions);
    scoring->reductions = buffer_new(scoring->module->device, reference->reductions, size, error);
    return scoring->reductions != NULL;
}

void scoring_clear(Scoring *scoring) {
    buffer_free(scoring->nodes);
    buffer_free(scoring->reductions);
    buffer_free(scoring->open);
    module_free(scoring->module);
}

bool scoring_run(const Scoring *scoring, Target target, const Buffer *results, Batch *batch,
                 GError **error) {
    const Device *device = scoring->module->device;
    const uint64_t mirror = target_mirror(target);
    const uint32_t capacity = OPEN_CAPACITY;
    uint64_t open_count = 0;
    Launch launch = {"score_tiles", (uint32_t)batch->count, WRAP_THREADS,
                     .arguments = {
                         BY_ARRAY(PASS_IN, batch->tiles, batch->count),
                         BY_BUFFER(scoring->nodes),
                         BY_BUFFER(scoring->reductions),
                         BY_VALUE(mirror),
                         BY_ARRAY(PASS_OUT, batch->scores, batch->count),
                         BY_BUFFER(scoring->open),
                         BY_ARRAY(PASS_IN_OUT, &open_count, 1),
                         BY_VALUE(capacity),
                         results ? BY_BUFFER(results) : (KernelArgument){0},
                     }};
    if (!device->launch(scoring->module, &launch, error))
        return false;
    batch->open_count = open_count;
    batch->device_seconds += launch.seconds;
    return device->read(scoring->open, batch->open, MIN(open_count, capacity) * sizeof(OpenPoint),
                        error);
}
