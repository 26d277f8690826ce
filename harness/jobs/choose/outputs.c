#include "harness/jobs/choose/outputs.h"

#include "harness/device/expression.h"

/* Takes the method, whose expression for a pair is a statement that sets s and c. Each output is
 * then a statement expression, which nvcc, gcc and clang all take. */
static Outputs outputs_of(const Question *question, Method *method) {
    Outputs outputs = {question_outputs(question), .methods = {method}};
    if (!question->pair)
        return outputs;
    outputs.methods[1] = method_copy(method);
    outputs.methods[1]->target.fn = &FUNCTIONS[FN_COS];
    for (int i = 0; i < outputs.count; i++) {
        g_autofree char *statement = outputs.methods[i]->expression;
        outputs.methods[i]->expression = g_strdup_printf(
            "({ %s s, c; %s; %c; })", method->target.type->cuda_name, statement, "sc"[i]);
    }
    return outputs;
}

Outputs outputs_of_own(const Question *question) {
    return outputs_of(question, method_copy(question->own));
}

Outputs outputs_of_code(const Question *question, const char *code, const char *name,
                        const char *parameter) {
    g_autofree char *call = g_strdup_printf("%s(x%s%s%s)", name, question->pair ? ", &s, &c" : "",
                                            parameter ? ", " : "", or_empty(parameter));
    Method *method = method_new(call);
    method->target = question->meant->target;
    method->native_unit = method->target.unit;
    method->period = g_strdup(question->meant->period);
    method->frequency = question->meant->frequency;
    method->source = g_strdup(code);
    method->parameter.name = g_strdup(parameter);
    return outputs_of(question, method);
}

Outputs outputs_copy(const Outputs *outputs) {
    Outputs copy = {.count = outputs->count};
    for (int i = 0; i < copy.count; i++)
        copy.methods[i] = method_copy(outputs->methods[i]);
    return copy;
}

void outputs_clear(Outputs *outputs) {
    for (int i = 0; i < outputs->count; i++) {
        program_free(outputs->programs[i]);
        method_free(outputs->methods[i]);
    }
    *outputs = (Outputs){0};
}

Method *outputs_timed(const Outputs *outputs) {
    Method *method = method_copy(outputs->methods[0]);
    g_autofree char *sine = method->expression;
    method->expression =
        outputs->count > 1 ? text_substitute(sine, "s; \\}\\)\\z", "s + c; })") : g_strdup(sine);
    return method;
}

void outputs_build_all(const Device *device, const GPtrArray *all, Progress progress) {
    g_autoptr(GPtrArray) methods = g_ptr_array_new();
    FOR_EACH(const Outputs, outputs, all)
        for (int i = 0; i < outputs->count; i++)
            g_ptr_array_add(methods, outputs->methods[i]);
    expression_build_all(device, methods, NULL, progress);
}

/* What sinescope wrote keeps every index within its tables, and so needs no checker. */
bool outputs_open(Outputs *outputs, const Device *device, GError **error) {
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, outputs);
    if (outputs->count > 1 && outputs->methods[0]->source)
        outputs_build_all(device, alone, NULL);
    for (int i = 0; i < outputs->count; i++) {
        const Method *method = outputs->methods[i];
        outputs->programs[i] = method->source ? expression_program(device, method, error)
                                              : program_open(device, method, error);
        if (!outputs->programs[i])
            return false;
        outputs->programs[i]->device = device;
    }
    return true;
}

bool outputs_select(Outputs *outputs, int parameter, GError **error) {
    for (int i = 0; i < outputs->count; i++) {
        outputs->methods[i]->parameter.value = parameter;
        if (!program_select(outputs->programs[i], outputs->methods[i], error))
            return false;
    }
    return true;
}
