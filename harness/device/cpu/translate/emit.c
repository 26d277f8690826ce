/* In the C, register n is the variable rn, step n has the label sn, and object n's bytes are mn. */
#include "harness/device/cpu/translate/emit.h"

#include "harness/device/cpu/translate/flow.h"

#include <inttypes.h>

typedef struct {
    GString *text;
    const Code *code;
    const GArray *objects;
    Flow *flow;   /* only with barriers */
    size_t saved; /* where registers start in a thread's bytes, after its place and its objects */
} Emitter;

#define put(...) g_string_append_printf(emitter->text, __VA_ARGS__)

static const char *c_type(PtxType type) {
    static const char *const names[PTX_TYPES] = {
        [PTX_OTHER] = "u64", [PTX_PRED] = "bool",  [PTX_B8] = "u8",   [PTX_B16] = "u16",
        [PTX_B32] = "u32",   [PTX_B64] = "u64",    [PTX_U8] = "u8",   [PTX_U16] = "u16",
        [PTX_U32] = "u32",   [PTX_U64] = "u64",    [PTX_S8] = "s8",   [PTX_S16] = "s16",
        [PTX_S32] = "s32",   [PTX_S64] = "s64",    [PTX_F16] = "u16", [PTX_F16X2] = "u32",
        [PTX_BF16] = "u16",  [PTX_BF16X2] = "u32", [PTX_F32] = "f32", [PTX_F64] = "f64"};
    return names[type];
}

static bool is_c_float(PtxType type) {
    return type == PTX_F32 || type == PTX_F64;
}

static PtxType register_type(const Emitter *emitter, unsigned index) {
    return g_array_index(emitter->code->registers, PtxType, index);
}

/* Starts an expression that sees the bits of a `from` as a `to`. The caller ends it with "))". */
static void open_view(Emitter *emitter, PtxType to, PtxType from) {
    if (to == from)
        put("((");
    else if (is_c_float(from))
        put(is_c_float(to) ? "as_%s(bits_%s(" : "(%s)(bits_%s(", c_type(to), c_type(from));
    else
        put(is_c_float(to) ? "as_%s((" : "(%s)((", c_type(to));
}

static void put_value(Emitter *emitter, Value value) {
    static const char *const specials[] = {[SPECIAL_THREAD] = "item",
                                           [SPECIAL_THREADS] = "count",
                                           [SPECIAL_BLOCK] = "block",
                                           [SPECIAL_BLOCKS] = "blocks"};
    put("%s", value.negated ? "!" : "");
    open_view(emitter, value.type,
              value.kind == VALUE_REGISTER ? register_type(emitter, value.index) : PTX_U64);
    if (value.kind == VALUE_REGISTER)
        put("r%u", value.index);
    else if (value.kind == VALUE_SPECIAL && emitter->code->method)
        put("%dull", value.index == SPECIAL_THREADS || value.index == SPECIAL_BLOCKS);
    else if (value.kind == VALUE_SPECIAL)
        put("%s", specials[value.index]);
    else
        put("0x%" PRIx64 "ull",
            value.bits +
                (value.kind == VALUE_ADDRESS ? object_address(emitter->objects, value.index) : 0));
    put("))");
}

/* Starts "rn = ", for an expression of the output's type. close_output ends it. */
static void open_output(Emitter *emitter, Value output) {
    put("r%u = ", output.index);
    open_view(emitter, register_type(emitter, output.index), output.type);
    put("(%s)", c_type(output.type));
}

static void close_output(Emitter *emitter) {
    put("));\n");
}

static void put_compute(Emitter *emitter, const Step *step) {
    open_output(emitter, step->output);
    put("%s(%s_%s(", step->canonical ? "f32_canonical" : "",
        is_c_float(step->type)     ? c_type(step->type)
        : type_is_half(step->type) ? "half"
                                   : "int",
        step->function);
    for (int i = 0; i < STEP_INPUTS && step->inputs[i].kind != VALUE_NONE; i++) {
        put_value(emitter, step->inputs[i]);
        put(", ");
    }
    put("%#x))", step->mode);
    close_output(emitter);
}

static bool sized_by_launch(const Object *object) {
    return object->storage == STORAGE_BUFFER || object->storage == STORAGE_DYNAMIC;
}

/* Sets `place` to the host's address for an access, or returns with a fault. */
static void put_check(Emitter *emitter, const Step *step, unsigned width) {
    const bool stores = step->kind == STEP_STORE;
    const FaultKind kind = stores ? FAULT_WRITE : FAULT_READ;
    const Object *object = object_at(emitter->objects, step->object);
    /* A 32-bit address wraps, and an offset from an object then counts as signed. */
    put("at = (%s)(", step->inputs[0].type != PTX_U32 ? "u64" : step->object ? "s32" : "u32");
    put_value(emitter, step->inputs[0]);
    put(" + 0x%" PRIx64 "ull);\n", step->offset - object_address(emitter->objects, step->object));
    if (!step->object) {
        put("if (!(place = locate(pass, item, %d, at, %u, %u))) return false;\n", kind, width,
            step->align);
        return;
    }
    if (sized_by_launch(object))
        put("if (strays(at, %s%u", stores ? "writable" : "readable", step->object);
    else
        put("if (strays(at, %" PRIu64, stores && !object_is_writable(object) ? 0 : object->size);
    put(", %u, %u)) return stop_access(pass, item, %d, %u, at, %u, %u);\nplace = m%u + at;\n",
        width, step->align, kind, step->object, width, step->align, step->object);
}

static void put_access(Emitter *emitter, const Step *step) {
    const PtxType type = step->kind == STEP_LOAD ? step->output.type : step->inputs[1].type;
    put_check(emitter, step, ptx_type_width(type) / 8);
    if (step->kind == STEP_LOAD) {
        open_output(emitter, step->output);
        put("load_%s(place)", c_type(type));
        close_output(emitter);
    } else {
        put("store_%s(place, ", c_type(type));
        put_value(emitter, step->inputs[1]);
        put(");\n");
    }
}

/* Every cycle has a backward branch, which pays for all the steps that it goes back over. */
static void put_jump(Emitter *emitter, const Step *step, unsigned at) {
    if (step->inputs[0].kind != VALUE_NONE) {
        put("if (");
        put_value(emitter, step->inputs[0]);
        put(") ");
    }
    if (step->kind == STEP_FAULT)
        put("return stop(pass, item, %d);\n", step->fault);
    else if (step->target > at)
        put("goto s%u;\n", step->target);
    else
        put("{ if (UNLIKELY((fuel -= %u) < 0)) return stop(pass, item, FAULT_ENDLESS); goto s%u; "
            "}\n",
            at - step->target + 1, step->target);
}

/* Saves or restores the registers that outlive a barrier. Gives where they end. */
static size_t put_kept(Emitter *emitter, unsigned barrier, bool saving) {
    size_t offset = emitter->saved;
    for (unsigned reg = 0; reg < emitter->code->registers->len; reg++) {
        if (!flow_live_after(emitter->flow, barrier, reg))
            continue;
        const char *type = c_type(register_type(emitter, reg));
        if (saving)
            put("store_%s(self + %zu, r%u);\n", type, offset, reg);
        else
            put("r%u = load_%s(self + %zu);\n", reg, type, offset);
        offset += sizeof(uint64_t);
    }
    return offset;
}

static void put_step(Emitter *emitter, unsigned at) {
    const Step *step = code_step(emitter->code, at);
    put("s%u: ", at);
    switch (step->kind) {
    case STEP_COMPUTE:
        put_compute(emitter, step);
        break;
    case STEP_MOVE:
        open_output(emitter, step->output);
        put_value(emitter, step->inputs[0]);
        close_output(emitter);
        break;
    case STEP_LOAD:
    case STEP_STORE:
        put_access(emitter, step);
        break;
    case STEP_BRANCH:
    case STEP_FAULT:
        put_jump(emitter, step, at);
        break;
    case STEP_BARRIER:
        put_kept(emitter, at, true);
        put("store_u32(self, %u); pass->waiting = true; continue;\n", at + 1);
        break;
    case STEP_CALL:
        put(";\n");
        break;
    case STEP_EXIT:
        if (emitter->code->method)
            put("ys[item] = load_u64(m%u);\n", emitter->code->result);
        put("%scontinue;\n", emitter->flow ? "store_u32(self, 0); " : "");
    }
}

/* A thread's objects are C arrays unless they must outlive a barrier. An empty one gets a byte. */
static void put_objects(Emitter *emitter) {
    for (unsigned n = 1; n < emitter->objects->len; n++) {
        const Object *object = object_at(emitter->objects, n);
        if (object->storage != STORAGE_THREAD)
            put("u8 *const m%u = pass->regions[%u].data;\n", n, n);
        else if (!emitter->flow)
            put("_Alignas(16) u8 m%u[%" PRIu64 "] = {0};\n", n, MAX(object->size, 1));
        if (sized_by_launch(object))
            put("const u64 readable%u = pass->regions[%u].size;\n"
                "const u64 writable%u = pass->regions[%u].writable ? readable%u : 0;\n",
                n, n, n, n, n);
    }
}

/* locate() must find every object of this thread, or it would be left with a stale pointer. */
static void put_thread_objects(Emitter *emitter) {
    bool locates = false;
    for (unsigned at = 0; at < emitter->code->steps->len; at++) {
        const Step *step = code_step(emitter->code, at);
        locates |= (step->kind == STEP_LOAD || step->kind == STEP_STORE) && !step->object;
    }
    for (unsigned n = 1; n < emitter->objects->len; n++) {
        const Object *object = object_at(emitter->objects, n);
        if (object->storage != STORAGE_THREAD)
            continue;
        if (emitter->flow) {
            put("u8 *const m%u = self + %zu;\n", n, emitter->saved);
            emitter->saved += (object->size + 7) / 8 * 8;
        }
        if (locates && object->exposed)
            put("pass->regions[%u].data = m%u;\n", n, n);
    }
}

/* A thread's bytes start with the step to go on from, or 0 once it has ended. Gives their size. */
static size_t put_resumption(Emitter *emitter) {
    size_t size = 0;
    put("if (resuming) switch (load_u32(self)) {\n");
    for (unsigned at = 0; at < emitter->code->steps->len; at++) {
        if (code_step(emitter->code, at)->kind != STEP_BARRIER)
            continue;
        put("case %u:\n", at + 1);
        const size_t end = put_kept(emitter, at, false);
        size = MAX(size, end);
        put("goto s%u;\n", at + 1);
    }
    put("default: continue;\n}\n");
    return size;
}

size_t emit_routine(GString *text, const Code *code, const GArray *objects, unsigned number) {
    g_autoptr(Flow) flow = code->barriers ? flow_new(code) : NULL;
    Emitter *emitter = &(Emitter){text, code, objects, flow, sizeof(uint64_t)};
    put("\nbool routine_%u(Pass *pass) {\n"
        "const u64 count = pass->count, block = pass->block, blocks = pass->blocks, *const xs = "
        "pass->xs;\n"
        "const bool resuming = pass->resuming;\n"
        "u64 *const ys = pass->ys;\n"
        "s64 fuel = pass->fuel;\n",
        number);
    put_objects(emitter);
    put("for (u64 item = 0; item < count; item++) {\nu64 at;\nu8 *place;\n");
    if (flow)
        put("u8 *const self = pass->threads + item * pass->thread_size;\n");
    put_thread_objects(emitter);
    for (unsigned reg = 0; reg < code->registers->len; reg++)
        put("%s r%u = 0;\n", c_type(register_type(emitter, reg)), reg);
    if (code->method)
        put("fuel = pass->fuel;\nstore_u64(m%u, xs[item]);\n", code->input);
    const size_t thread_size = flow ? put_resumption(emitter) : 0;
    for (unsigned at = 0; at < code->steps->len; at++)
        put_step(emitter, at);
    put("}\n%sreturn true;\n}\n", code->method ? "" : "pass->fuel = fuel;\n");
    return thread_size;
}
