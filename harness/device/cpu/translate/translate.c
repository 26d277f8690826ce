#include "harness/device/cpu/translate/translate.h"

#include "harness/compile/steps/lower.h"
#include "harness/device/cpu/translate/emit.h"

static bool passes_nan_on(const Step *step) {
    return step->kind == STEP_MOVE || step->role == ROLE_SELECT;
}

/* The host's arithmetic gives other NaNs than the card's, and mending each would be slow. This
 * marks the steps whose result is ever seen as bits, and not just as a number. */
static void mark_visible_nans(Code *code) {
    g_autofree bool *visible = g_new0(bool, code->registers->len);
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned at = code->steps->len; at-- > 0;) {
            Step *step = code_step(code, at);
            const bool shown = step->output.kind == VALUE_REGISTER && visible[step->output.index];
            const bool numeric =
                step->kind == STEP_COMPUTE && step->type == PTX_F32 && step->role != ROLE_SIGN &&
                !(step->role == ROLE_WIDEN && code_step(code, at + 1)->type == PTX_F64);
            const bool computed = numeric && !passes_nan_on(step);
            step->canonical =
                (step->kind == STEP_ATOMIC || (shown && computed)) && step->output.type == PTX_F32;
            if (passes_nan_on(step) ? !shown : numeric)
                continue;
            for (int i = 0; i < STEP_INPUTS; i++)
                if (step->inputs[i].kind == VALUE_REGISTER && !visible[step->inputs[i].index])
                    changed = visible[step->inputs[i].index] = true;
        }
    }
}

static bool is_fma(const Step *step) {
    return step->kind == STEP_COMPUTE && type_is_c_float(step->type) &&
           g_str_equal(step->function, "fma");
}

/* See f32_hide. A result that only goes on into others, as in a polynomial, is safe. */
static void mark_negated_fmas(Code *code) {
    g_autofree bool *exposed = g_new0(bool, code->registers->len);
    FOR_EACH_VALUE(Step, step, code->steps) {
        if (is_fma(step) && !(step->mode & (MODE_NEGATE_PRODUCT | MODE_NEGATE_ADDEND)))
            continue;
        for (int i = 0; i < STEP_INPUTS; i++)
            if (step->inputs[i].kind == VALUE_REGISTER)
                exposed[step->inputs[i].index] = true;
    }
    FOR_EACH_VALUE(Step, step, code->steps) {
        step->hidden = is_fma(step) && exposed[step->output.index];
    }
}

static bool is_one_word(const GPtrArray *variables) {
    return variables->len == 1 && ((PtxVariable *)variables->pdata[0])->size == sizeof(uint64_t);
}

static bool add_method_objects(const PtxFunction *method, GArray *objects, Code *code,
                               GError **error) {
    if (!is_one_word(method->parameters) || !is_one_word(method->results))
        return fail(error, ERROR_INPUT, "a method's function must take and give 64 bits");
    code->input = objects_add(objects, method->parameters->pdata[0], error);
    if (code->input)
        code->result = objects_add(objects, method->results->pdata[0], error);
    if (code->result) /* so that the lanes' inputs are an array, and their results another */
        object_at(objects, code->input)->grain = object_at(objects, code->result)->grain =
            sizeof(uint64_t);
    return code->result != 0;
}

static bool prepare(const PtxModule *module, Root root, GArray *objects, Code *code,
                    GError **error) {
    code_init(code);
    code->method = root.method;
    const bool added = root.method ? add_method_objects(root.function, objects, code, error)
                                   : objects_add_parameters(objects, root.function, error);
    if (!added)
        return false;
    if (!lower(module, root.function, objects, code, error) ||
        !fuse_and_confirm(code, module, root.assembler, error))
        return false;
    mark_visible_nans(code);
    mark_negated_fmas(code);
    return true;
}

Translation *translate(const PtxModule *module, const Root roots[ROUTINE_LIMIT], GError **error) {
    g_autoptr(Translation) translation = g_new0(Translation, 1);
    translation->objects = objects_new();
    Code *codes = translation->codes;
    bool prepared = true;
    for (unsigned i = 0; prepared && i < ROUTINE_LIMIT && roots[i].function; i++) {
        prepared = prepare(module, roots[i], translation->objects, &codes[i], error);
        translation->routine_count++;
    }
    /* Only now are all objects known, and which of them a stray pointer could reach. */
    for (unsigned i = 0; prepared && i < translation->routine_count; i++)
        objects_trace(translation->objects, &codes[i]);
    objects_lay_out(translation->objects);
    GString *source = g_string_new("#include \"" RUNTIME_FOLDER "/runtime.h\"\n");
    for (unsigned i = 0; i < translation->routine_count; i++) {
        if (prepared)
            emit_routine(source, &codes[i], translation->objects, i);
        translation->fenced |= codes[i].fenced;
        translation->stores_pointer |= codes[i].stores_pointer;
        if (codes[i].caveat)
            translation->caveat = codes[i].caveat;
    }
    translation->source = g_string_free(source, FALSE);
    return prepared ? g_steal_pointer(&translation) : NULL;
}

void translation_free(Translation *translation) {
    if (!translation)
        return;
    for (unsigned i = 0; i < translation->routine_count; i++)
        code_clear(&translation->codes[i]);
    g_free(translation->source);
    g_array_unref(translation->objects);
    g_free(translation);
}
