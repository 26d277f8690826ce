/* Where `mul.f32 t, a, b; sub.f32 y, t, c;` is predicted to fuse, it becomes
 *
 *     mov.f32 pin_7_0, a; mov.f32 pin_7_1, b; mul.rn.f32 t, pin_7_0, pin_7_1;
 *     { .reg .b32 pin_a, pin_c; mov.f32 pin_a, pin_7_0; neg.f32 pin_c, c;
 *       fma.rn.f32 y, pin_a, pin_7_1, pin_c; }
 *
 * ptxas drops the copies, and the product if nothing reads it. Of the ways to write one thing,
 * those are used that most often lead ptxas to the registers and the order that it chose before. */
#include "harness/compile/steps/pin.h"

#include "harness/compile/ptx/edit.h"

#include <inttypes.h>

typedef struct {
    const PtxModule *module;
    const PtxFunction *function;
    const Code *code;
    const Constants *constants;
    const Fusion *fusions;
    Pins pins;
    bool widens_halves;  /* the code converts one */
    const bool *exposed; /* for each register: its value may reach a sum */
    GHashTable *steps;   /* from an instruction to the first step that is to be pinned for it */
    GHashTable *kinds;   /* from the instruction of a fused product to the kind of its fusion */
    GString *declarations, *text;
} Pinning;

#define F32_ONE "0f3F800000"
#define F32_QUARTER "0f3E800000"
#define F32_2_TO_24 "0f4B800000"
#define F32_2_TO_126 "0f7E800000"
#define F32_LEAST_NORMAL "0f00800000"

#define put(...) g_string_append_printf(pinning->text, __VA_ARGS__)

bool step_is_open(const Step *step) {
    return step->fusable &&
           (step->role == ROLE_ADD || step->role == ROLE_SUB || step->role == ROLE_MUL);
}

static bool flushes(const Step *step) {
    return step->mode & MODE_FTZ;
}

static const char *ftz(const Step *step) {
    return flushes(step) ? ".ftz" : "";
}

static char *operand(const Pinning *pinning, const Step *step, unsigned index) {
    const PtxSpan span = ptx_operand(pinning->function, step->instruction, index)->span;
    return g_strndup(pinning->module->text + span.start, span.end - span.start);
}

static const char *type_suffix(const Step *step) {
    return strrchr(step->instruction->opcode, '.');
}

/* Names the registers that keep a product's factors. */
static int tag(const Step *product) {
    return product->instruction->span.start;
}

static void put_copy(Pinning *pinning, const Step *step, const char *to, const char *from,
                     bool negated) {
    if (negated)
        put("neg%s%s %s, %s; ", ftz(step), type_suffix(step), to, from);
    else if (type_is_half(step->type))
        put("mov.b%u %s, %s; ", ptx_type_width(step->type), to, from);
    else
        put("mov%s %s, %s; ", type_suffix(step), to, from);
}

/* Scales both sides of a division by `scale` if its divisor compares so with `limit`. */
static void put_scaling(Pinning *pinning, const Step *step, const char *comparison,
                        const char *limit, const char *scale) {
    put("setp.%s%s.f32 pin_p, pin_size, %s; ", comparison, ftz(step), limit);
    put("@pin_p mul.rn%s.f32 pin_a, pin_a, %s; ", ftz(step), scale);
    put("@pin_p mul.rn%s.f32 pin_b, pin_b, %s; ", ftz(step), scale);
}

/* Makes factors a and b from dividend pin_a and divisor pin_b, as lower_fast_division does. */
static void put_reciprocal(Pinning *pinning, const Step *step, const char *a, const char *b) {
    if (step->inputs[1].kind == VALUE_CONSTANT) {
        put("mov.f32 %s, pin_a; mov.b32 %s, %" PRIu64 "; ", a, b, step->inputs[1].bits);
        return;
    }
    const bool large = !g_str_has_prefix(step->instruction->opcode, "div.approx");
    if (large || !flushes(step))
        put(".reg .pred pin_p; .reg .f32 pin_size; abs%s.f32 pin_size, pin_b; ", ftz(step));
    if (large)
        put_scaling(pinning, step, "gt", F32_2_TO_126, F32_QUARTER);
    if (!flushes(step))
        put_scaling(pinning, step, "lt", F32_LEAST_NORMAL, F32_2_TO_24);
    put("div.approx.ftz.f32 %s, " F32_ONE ", pin_b; mov.f32 %s, pin_a; ", flushes(step) ? b : a,
        flushes(step) ? a : b);
}

static void put_fused_product(Pinning *pinning, const Step *step) {
    const unsigned count = step->instruction->count;
    g_autofree char *output = operand(pinning, step, 0);
    g_autofree char *first = count > 2 ? operand(pinning, step, 1) : g_strdup(F32_ONE);
    g_autofree char *second = operand(pinning, step, count - 1);
    g_autofree char *a = g_strdup_printf("pin_%d_0", tag(step));
    g_autofree char *b = g_strdup_printf("pin_%d_1", tag(step));
    g_string_append_printf(pinning->declarations, " .reg .b%u %s, %s;", ptx_type_width(step->type),
                           a, b);
    if (g_str_has_prefix(step->instruction->opcode, "mul")) {
        put_copy(pinning, step, a, first, false);
        put_copy(pinning, step, b, second, false);
    } else {
        put("{ .reg .f32 pin_a, pin_b; mov.f32 pin_a, %s; mov.f32 pin_b, %s; ", first, second);
        put_reciprocal(pinning, step, a, b);
        put("} ");
    }
    put("mul.rn%s%s %s, %s, %s;", ftz(step), type_suffix(step), output, a, b);
}

static void put_fused_sum(Pinning *pinning, const Step *step, const Fusion *fusion) {
    g_autofree char *output = operand(pinning, step, 0);
    g_autofree char *addend = operand(pinning, step, 1 + fusion->other);
    /* ptxas gives the sign to a constant factor. */
    const int signed_factor = constants_known(pinning->constants, fusion->product->inputs[1]);
    g_autofree char *factor = g_strdup_printf("pin_%d_%d", tag(fusion->product), signed_factor);
    const bool subtracted = fusion->negations & MODE_NEGATE_ADDEND;
    if (fusion->kind == FUSION_CANCELLED) {
        put_copy(pinning, step, output, addend, !subtracted);
        return;
    }
    put("{ .reg .b%u pin_a, pin_c; ", ptx_type_width(step->type));
    put_copy(pinning, step, "pin_a", factor, fusion->negations & MODE_NEGATE_PRODUCT);
    put_copy(pinning, step, "pin_c", addend, subtracted);
    put(signed_factor ? "fma.rn%s %s, pin_%d_0, pin_a, pin_c; }"
                      : "fma.rn%s %s, pin_a, pin_%d_1, pin_c; }",
        strchr(step->instruction->opcode, '.'), output, tag(fusion->product));
}

static void put_rounded(Pinning *pinning, const PtxInstruction *instruction) {
    const int name = (int)strcspn(instruction->opcode, ".");
    const char *text = pinning->module->text + instruction->span.start;
    put("%.*s.rn%.*s", name, text, instruction->span.end - instruction->span.start - name,
        text + name);
}

/* Whatever the choice, two kinds are pinned, since ptxas can change their bits with no sum or
 * product beside them. It may merge a half's operation with a conversion, and drop one that only
 * flushes. */
static bool is_pinned(const Pinning *pinning, const Step *step) {
    const bool has_constant = constants_known(pinning->constants, step->inputs[0]) ||
                              constants_known(pinning->constants, step->inputs[1]);
    if (pinning->pins == PIN_BOTH || (type_is_half(step->type) && pinning->widens_halves) ||
        (flushes(step) && has_constant))
        return true;
    if (pinning->pins == PIN_SUMS)
        return step->role != ROLE_MUL;
    return step->role == ROLE_MUL && pinning->exposed[step->output.index];
}

/* Writes nothing for an instruction that stays as it is. */
static void put_instruction(Pinning *pinning, const Step *step) {
    const Fusion *fusion = &pinning->fusions[step - code_step(pinning->code, 0)];
    const int as_product = GPOINTER_TO_INT(g_hash_table_lookup(pinning->kinds, step->instruction));
    if (as_product == FUSION_SCALED || fusion->kind == FUSION_SCALED)
        return;
    if (as_product)
        put_fused_product(pinning, step);
    else if (fusion->kind)
        put_fused_sum(pinning, step, fusion);
    else if (g_regex_match_simple("^(add|sub|mul)\\.", step->instruction->opcode, G_REGEX_RAW, 0) &&
             is_pinned(pinning, step))
        put_rounded(pinning, step->instruction);
}

static void pin_function(Pinning *pinning, PtxEdits *edits) {
    const PtxFunction *function = pinning->function;
    g_autoptr(GString) declarations = pinning->declarations = g_string_new(NULL);
    FOR_EACH_VALUE(const PtxInstruction, instruction, function->instructions) {
        const Step *step = g_hash_table_lookup(pinning->steps, instruction);
        g_autoptr(GString) text = pinning->text = g_string_new(NULL);
        if (step)
            put_instruction(pinning, step);
        if (text->len)
            ptx_replace(edits, instruction->span, "%s", text->str);
    }
    if (declarations->len)
        ptx_replace(edits, (PtxSpan){function->body.start, function->body.start + 1}, "{%s",
                    declarations->str);
}

/* A value reaches no sum if only multiplications and fmas read it, or its copies and negatives. */
static bool *find_exposed(const Code *code) {
    bool *exposed = g_new0(bool, code->registers->len);
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned at = code->steps->len; at-- > 0;) {
            const Step *step = code_step(code, at);
            const bool copies = step->kind == STEP_MOVE || step->role == ROLE_NEG;
            if (copies ? !exposed[step->output.index]
                       : step->role == ROLE_MUL || g_strcmp0(step->function, "fma") == 0)
                continue;
            for (const Value *input = step->inputs; input < step->inputs + STEP_INPUTS; input++)
                if (input->kind == VALUE_REGISTER && !exposed[input->index])
                    changed = exposed[input->index] = true;
        }
    }
    return exposed;
}

static void survey(Pinning *pinning, Step *step, const Fusion *fusion) {
    if (step_is_open(step) && !g_hash_table_contains(pinning->steps, step->instruction))
        g_hash_table_insert(pinning->steps, (void *)step->instruction, step);
    pinning->widens_halves |= step->role == ROLE_WIDEN && type_is_half(step->type);
    if (fusion->kind)
        g_hash_table_insert(pinning->kinds, (void *)fusion->product->instruction,
                            GINT_TO_POINTER(fusion->kind));
}

char *pinned_text(const PtxModule *module, const Code *code, const Constants *constants,
                  const Fusion *fusions, Pins pins) {
    g_autoptr(GHashTable) steps = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
    g_autofree bool *exposed = find_exposed(code);
    Pinning pinning = {module,       .code = code,       .constants = constants, .fusions = fusions,
                       .pins = pins, .exposed = exposed, .steps = steps,         .kinds = kinds};
    for (unsigned at = 0; at < code->steps->len; at++)
        survey(&pinning, code_step(code, at), &fusions[at]);
    g_autoptr(PtxEdits) edits = ptx_edits_new(module);
    FOR_EACH(const PtxFunction, function, module->functions) {
        pinning.function = function;
        pin_function(&pinning, edits);
    }
    return ptx_edited(edits, module->span);
}
