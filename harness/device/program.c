#include "harness/device/program.h"

#include "harness/device/expression.h"
#include "harness/device/outside.h"
#include "harness/device/whole_kernel.h"
#include "reference/tile_score.h"

Program *program_open(const Device *device, const Method *method, GError **error) {
    if (!method_is_cuda(method))
        return outside_program(method, error);
    return (method->kind == KIND_KERNEL ? whole_kernel_program : expression_program)(device, method,
                                                                                     error);
}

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
