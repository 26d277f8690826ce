#include "harness/compile/steps/objects.h"

#include <inttypes.h>

/* All but global memory must stay far below 2^NEAR_SHIFT bytes. Where no GPU would take more
 * either, the fault is the input's. */
static const struct {
    const char *name;
    uint64_t kilobytes;
    ErrorCode code;
    bool writable;
} storages[STORAGES] = {
    [STORAGE_GLOBAL] = {"global memory", 256 << 10, ERROR_UNSUPPORTED, true},
    [STORAGE_CONSTANT] = {"constant memory", 64, ERROR_INPUT, false},
    [STORAGE_SHARED] = {"shared memory", 48, ERROR_INPUT, true},
    [STORAGE_DYNAMIC] = {"shared memory", 0, ERROR_INPUT, true},
    [STORAGE_THREAD] = {"local memory", 64, ERROR_UNSUPPORTED, true},
    [STORAGE_ARGUMENT] = {"parameters", 32, ERROR_INPUT, false},
    [STORAGE_BUFFER] = {"buffers", 0, ERROR_INPUT, true},
    [STORAGE_TEXTURE] = {"textures", 0, ERROR_INPUT, false},
};

GArray *objects_new(void) {
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Object)), 1);
}

static bool append(GArray *objects, Object object, GError **error) {
    if (objects->len == OBJECT_LIMIT)
        return fail(error, ERROR_UNSUPPORTED,
                    "the CPU backend takes at most %d variables and parameters" USE_A_GPU,
                    OBJECT_LIMIT - 1);
    if (object.variable && object.variable->opaque)
        return fail(error, ERROR_UNSUPPORTED,
                    "the CPU backend has no model of the type or initial value of %.60s" USE_A_GPU,
                    object.variable->name);
    uint64_t total = object.size;
    FOR_EACH_VALUE(const Object, other, objects)
        total += other->storage == object.storage ? other->size : 0;
    const ErrorCode code = storages[object.storage].code;
    if (total > storages[object.storage].kilobytes << 10)
        return fail(error, code, "the code has more than %" PRIu64 " KB of %s%s",
                    storages[object.storage].kilobytes, storages[object.storage].name,
                    code == ERROR_UNSUPPORTED ? ", which is the CPU backend's limit" USE_A_GPU
                                              : "");
    g_array_append_val(objects, object);
    return true;
}

bool objects_add_parameters(GArray *objects, const PtxFunction *kernel, GError **error) {
    size_t members = 0;
    FOR_EACH(const PtxVariable, parameter, kernel->parameters) {
        if (!append(objects, (Object){STORAGE_ARGUMENT, parameter, .size = parameter->size},
                    error) ||
            !append(objects, (Object){STORAGE_BUFFER, .exposed = true}, error))
            return false;
        members += parameter->size > sizeof(uint64_t) ? parameter->size / sizeof(uint64_t) : 0;
    }
    for (size_t i = 0; i < MIN(members, MEMBER_LIMIT); i++)
        if (!append(objects, (Object){.storage = STORAGE_BUFFER}, error) ||
            !append(objects, (Object){STORAGE_BUFFER, .exposed = true}, error))
            return false;
    return true;
}

static Storage storage_of(const PtxVariable *variable) {
    static const Storage by_space[] = {[PTX_GLOBAL] = STORAGE_GLOBAL,
                                       [PTX_CONST] = STORAGE_CONSTANT,
                                       [PTX_SHARED] = STORAGE_SHARED,
                                       [PTX_LOCAL] = STORAGE_THREAD,
                                       [PTX_PARAM] = STORAGE_THREAD};
    return variable->space == PTX_SHARED && !variable->size ? STORAGE_DYNAMIC
                                                            : by_space[variable->space];
}

unsigned objects_find(const GArray *objects, const PtxVariable *variable) {
    const bool dynamic = storage_of(variable) == STORAGE_DYNAMIC; /* all such are one */
    for (unsigned i = 1; i < objects->len; i++)
        if (object_at(objects, i)->variable == variable ||
            (dynamic && object_at(objects, i)->storage == STORAGE_DYNAMIC))
            return i;
    return 0;
}

unsigned objects_add(GArray *objects, const PtxVariable *variable, GError **error) {
    const unsigned found = objects_find(objects, variable);
    if (found)
        return found;
    const unsigned number = objects->len;
    if (!append(objects, (Object){storage_of(variable), variable, .size = variable->size}, error))
        return 0;
    FOR_EACH_VALUE(const PtxPointer, pointer, variable->pointers) {
        const unsigned target = objects_add(objects, pointer->target, error);
        if (!target)
            return 0;
        object_at(objects, target)->exposed = true;
    }
    return number;
}

unsigned objects_add_texture(GArray *objects, GError **error) {
    for (unsigned i = 1; i < objects->len; i++)
        if (object_at(objects, i)->storage == STORAGE_TEXTURE)
            return i;
    return append(objects, (Object){.storage = STORAGE_TEXTURE}, error) ? objects->len - 1 : 0;
}

static bool is_far(const GArray *objects, unsigned number) {
    const Storage storage = object_at(objects, number)->storage;
    return storage == STORAGE_GLOBAL || storage == STORAGE_BUFFER;
}

uint64_t object_address(const GArray *objects, unsigned number) {
    return (uint64_t)number << (is_far(objects, number) ? FAR_SHIFT : NEAR_SHIFT);
}

bool object_is_writable(const Object *object) {
    return storages[object->storage].writable;
}

bool object_is_shared(const Object *object) {
    return object->storage == STORAGE_SHARED || object->storage == STORAGE_DYNAMIC;
}

bool object_can_race(const Object *object) {
    return object_is_writable(object) && object->storage != STORAGE_THREAD;
}

/* What a register can hold: an object's number, for a pointer into that object alone, or one of
 * these. The order of the steps is ignored. A wrong answer costs a false fault, never safety. */
enum { UNSEEN = 0, NUMBER = OBJECT_LIMIT, ANYTHING };

static unsigned origin_of(const unsigned *origins, Value value) {
    return value.kind == VALUE_REGISTER  ? origins[value.index]
           : value.kind == VALUE_ADDRESS ? value.index
                                         : NUMBER;
}

static unsigned either(unsigned a, unsigned b) {
    return a == UNSEEN || a == b ? b : b == UNSEEN ? a : ANYTHING;
}

static unsigned sum(unsigned a, unsigned b) {
    if (a == UNSEEN || b == UNSEEN)
        return UNSEEN;
    return a == NUMBER ? b : b == NUMBER ? a : ANYTHING;
}

static unsigned loaded_origin(const GArray *objects, const Step *load) {
    const Value from = load->inputs[0];
    if (ptx_type_width(load->output.type) < 64)
        return NUMBER;
    const bool argument = from.kind == VALUE_ADDRESS &&
                          object_at(objects, from.index)->storage == STORAGE_ARGUMENT &&
                          object_at(objects, from.index)->size == sizeof(uint64_t);
    return argument ? from.index + 1 : ANYTHING;
}

static unsigned output_origin(const GArray *objects, const unsigned *origins, const Step *step) {
    const unsigned a = origin_of(origins, step->inputs[0]);
    const unsigned b = origin_of(origins, step->inputs[1]);
    if (step->kind != STEP_COMPUTE)
        return step_access_width(step) ? loaded_origin(objects, step) : a;
    switch (step->role) {
    case ROLE_ADD:
    case ROLE_MASK:
        return sum(a, b);
    case ROLE_SUB:
        return b == NUMBER ? a : b == UNSEEN ? UNSEEN : ANYTHING;
    case ROLE_MAD:
        return origin_of(origins, step->inputs[2]);
    case ROLE_SELECT:
        return either(a, b);
    default:
        return NUMBER;
    }
}

/* Notes an access in each object that it may reach. */
static void mark(GArray *objects, Code *code, const Step *access) {
    const unsigned last = access->object ? access->object : objects->len - 1;
    for (unsigned i = access->object; i <= last; i++) {
        Object *object = object_at(objects, i);
        if (!access->object && !object->exposed)
            continue;
        object->written |= access->kind != STEP_LOAD;
        if (object->storage == STORAGE_THREAD)
            object->grain = MAX(object->grain, step_access_width(access));
        object->touches |= 1U << step_touch(access);
        object->widths |= access->continues ? 0 : access->align;
        code->writes |= access->kind != STEP_LOAD && object_can_race(object);
    }
}

static bool stores_pointer(const GArray *objects, const unsigned *origins, const Step *step) {
    const unsigned stored = origin_of(origins, step->inputs[1]);
    return step->kind == STEP_STORE && step_access_width(step) == sizeof(uint64_t) &&
           step->inputs[1].type != PTX_F64 && is_far(objects, step->object) && stored != UNSEEN &&
           stored < NUMBER;
}

/* Accesses that work here and not on a GPU, where threads run at once, and global memory has no way
 * to a block's or a thread's own. */
static void check_storage(const GArray *objects, Code *code, Step *access) {
    const Object *object = object_at(objects, access->object);
    if (code->method && access->kind == STEP_STORE && object->storage == STORAGE_GLOBAL)
        code->caveat =
            "It writes a __device__ variable, which the threads of a GPU share in no fixed order.";
    if (access->global && object->storage == STORAGE_CONSTANT)
        code->caveat = "It reads constant memory as global memory, as __ldg does, and what a GPU "
                       "makes of that is undefined.";
    if (access->global && (object_is_shared(object) || object->storage == STORAGE_THREAD))
        *access = (Step){STEP_FAULT, access->instruction, .fault = FAULT_SPACE};
}

void objects_trace(GArray *objects, Code *code) {
    g_autofree unsigned *origins = g_new0(unsigned, code->registers->len + 1);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_VALUE(Step, step, code->steps) {
            if (step->output.kind != VALUE_REGISTER)
                continue;
            unsigned *origin = &origins[step->output.index];
            const unsigned joined = either(*origin, output_origin(objects, origins, step));
            changed |= joined != *origin;
            *origin = joined;
        }
    }
    FOR_EACH_VALUE(Step, step, code->steps) {
        if (!step_access_width(step))
            continue;
        const unsigned origin = origin_of(origins, step->inputs[0]);
        step->object = origin < NUMBER ? origin : 0;
        code->stores_pointer |= stores_pointer(objects, origins, step);
        mark(objects, code, step);
        check_storage(objects, code, step);
    }
}

/* A whole number of the widest grain, for each lane. */
static size_t local_size(const Object *object) {
    return object->storage == STORAGE_THREAD ? (object->size + 7) / 8 * 8 * LANES : 0;
}

void objects_lay_out(GArray *objects) {
    for (unsigned i = 1, offset = 0; i < objects->len; i++) {
        Object *object = object_at(objects, i);
        object->offset = offset;
        object->grain = MAX(object->grain, object->storage == STORAGE_THREAD);
        offset += local_size(object);
    }
}

size_t objects_locals_size(const GArray *objects) {
    const Object *last = object_at(objects, objects->len - 1);
    return last->offset + local_size(last);
}

bool access_is_watched(const GArray *objects, const Code *code, const Step *access) {
    const Object *object = object_at(objects, access->object);
    return code->writes && !access->continues &&
           (!access->object || object_can_race(object) || object->storage == STORAGE_CONSTANT);
}
