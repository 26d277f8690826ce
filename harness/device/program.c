#include "harness/device/program.h"

#include "reference/tile_score.h"

Program program_base(const Method *method, const Module *module) {
    return (Program){.backend = module ? module->device->name : NULL,
                     .method = method,
                     .reference = reference_for(method->target),
                     .caveat = module ? module->caveat : NULL,
                     .stride = STRETCH_POINTS};
}

void program_free(Program *program) {
    if (program && program->release)
        program->release(program);
    g_free(program);
}

bool program_select(Program *program, const Method *method, GError **error) {
    return !program->select || program->select(program, method, error);
}
