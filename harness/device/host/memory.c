/* Device memory and variables. All lie in the arena, from which a launch borrows them. */
#include "harness/device/host/session.h"

#include <fcntl.h>

enum { PAGE = 4096, ALLOCATION_LIMIT = 4096, ADDRESS_GAP = 1 << 20 };

/* cudaMemcpyKind. Below the default, its bits tell which sides are on the device. */
enum { TO_DEVICE = 1, FROM_DEVICE = 2, COPY_DEFAULT = 4 };

uint8_t *memory_bytes(const Session *session, const Allocation *allocation) {
    return session->child.memory + allocation->start;
}

static uint64_t child_view(const Session *session, const Allocation *allocation) {
    return session->arena_address + allocation->start;
}

/* A managed variable's shadow is the variable itself. */
static bool is_managed(const Session *session, const Allocation *allocation) {
    return allocation->variable && allocation->shadow == child_view(session, allocation);
}

Allocation *memory_find(const Session *session, uint64_t address) {
    FOR_EACH_VALUE(Allocation, allocation, session->allocations)
        if (address - allocation->address <= allocation->size)
            return allocation;
    return NULL;
}

/* It follows the last that is in use, with at least a byte between. Device addresses are not used
 * twice, so that a stale pointer is known for one. Ends the run if there is no room. */
static Allocation *add(Session *session, Allocation fresh) {
    GArray *all = session->allocations;
    const Allocation *last = all->len ? &g_array_index(all, Allocation, all->len - 1) : NULL;
    fresh.start = last ? (last->start + last->size) / PAGE * PAGE + PAGE : 0;
    if (fresh.size >= ARENA_BYTES || fresh.start + fresh.size >= ARENA_BYTES ||
        all->len == ALLOCATION_LIMIT || session->next_address + fresh.size > DEVICE_SPAN) {
        session_end(session, HOST_CUT_SHORT,
                    "it needs more device memory than %d MB in %d allocations", ARENA_BYTES >> 20,
                    ALLOCATION_LIMIT);
        return NULL;
    }
    const bool visible = fresh.kind == MEMORY_MANAGED || fresh.kind == MEMORY_PINNED;
    fresh.address =
        visible ? child_view(session, &fresh) : DEVICE_BASE + session->next_address + ADDRESS_GAP;
    fresh.filled = visible || fresh.lasting ? fresh.size : 0;
    session->next_address += fresh.size / PAGE * PAGE + ADDRESS_GAP;
    g_array_append_val(all, fresh);
    return &g_array_index(all, Allocation, all->len - 1);
}

/* This also hands the pages back. */
static void zero(const Session *session, const Allocation *allocation) {
    fallocate(session->child.arena, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              (off_t)allocation->start, (off_t)(allocation->size / PAGE * PAGE + PAGE));
}

static void initialise(const Session *session, const Allocation *allocation) {
    const GByteArray *initial = allocation->variable->initial;
    if (initial->len)
        memcpy(memory_bytes(session, allocation), initial->data, initial->len);
}

bool host_lends(const PtxVariable *variable) {
    return variable->space <= PTX_CONST && variable->size && !variable->external &&
           !variable->opaque && !variable->pointers->len && variable->name[0] != '$' &&
           !g_str_has_prefix(variable->name, "__cudart") &&
           !g_str_has_prefix(variable->name, "__unnamed");
}

void memory_start(Session *session) {
    for (int i = 0; i < HOST_BUFFER_LIMIT && session->call->buffers[i].name; i++) {
        const KernelArgument *buffer = &session->call->buffers[i];
        const Allocation *allocation =
            add(session,
                (Allocation){MEMORY_DEVICE, .size = buffer->size, buffer->name, .lasting = true});
        if (!allocation)
            return;
        if (buffer->size)
            memcpy(memory_bytes(session, allocation), buffer->data, buffer->size);
        session->buffers[i] = allocation->address;
    }
    FOR_EACH(const PtxVariable, variable, session->program->ptx->variables) {
        if (!host_lends(variable))
            continue;
        g_autofree char *name = ptx_demangle(variable->name);
        const Allocation *allocation =
            add(session,
                (Allocation){MEMORY_VARIABLE, .size = variable->size, session_keep(session, name),
                             .lasting = true, .variable = variable});
        if (!allocation)
            return;
        initialise(session, allocation);
    }
}

void memory_finish(Session *session) {
    session->trace->variables = memory_variables(session);
    FOR_EACH_VALUE(Allocation, allocation, session->allocations) {
        g_bytes_unref(allocation->seen);
        if (!allocation->lasting || allocation->variable)
            continue;
        const KernelArgument *buffer = &session->call->buffers[allocation_index];
        if (buffer->how == PASS_IN_OUT && buffer->size)
            memcpy((void *)buffer->data, memory_bytes(session, allocation), buffer->size);
    }
}

void memory_wake(Session *session) {
    FOR_EACH_VALUE(Allocation, allocation, session->allocations)
        if (session->was_reset && allocation->variable) {
            zero(session, allocation);
            initialise(session, allocation);
        }
    session->was_reset = false;
}

/* Events share the bytes of a variable that has not changed. */
GHashTable *memory_variables(Session *session) {
    GHashTable *variables =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    FOR_EACH_VALUE(Allocation, allocation, session->allocations) {
        if (!allocation->variable)
            continue;
        const uint8_t *bytes = memory_bytes(session, allocation);
        if (!allocation->seen ||
            memcmp(g_bytes_get_data(allocation->seen, NULL), bytes, allocation->size) != 0) {
            g_bytes_unref(allocation->seen);
            allocation->seen = g_bytes_new(bytes, allocation->size);
            session->kept += allocation->size;
        }
        const char *symbol = allocation->variable->name;
        session->kept += 4 * sizeof(void *) + strlen(symbol);
        g_hash_table_insert(variables, g_strdup(symbol), g_bytes_ref(allocation->seen));
    }
    return variables;
}

Code answer_register(Session *session) {
    char *symbol = session->request.data;
    const uint64_t address = session->request.arguments[0];
    symbol[DATA_BYTES - 1] = '\0';
    /* Sources register in the order in which ptx_append has renamed what they share. */
    g_autofree char *plain = g_strdup(symbol);
    for (unsigned k = 1; !g_hash_table_add(session->registered, g_strdup(symbol)); k++)
        g_snprintf(symbol, DATA_BYTES, "%.4000s$%u", plain, k);
    const PtxFunction *kernel = ptx_function(session->program->ptx, symbol);
    if (kernel && kernel->kernel) {
        g_hash_table_insert(session->kernels, (void *)address, (void *)kernel);
        return CODE_SUCCESS;
    }
    FOR_EACH_VALUE(Allocation, allocation, session->allocations)
        if (allocation->variable && g_str_equal(allocation->variable->name, symbol)) {
            allocation->shadow = address;
            session->reply.values[0] = child_view(session, allocation);
            if (is_managed(session, allocation))
                allocation->address = address;
            return CODE_SUCCESS;
        }
    g_hash_table_add(session->unknown, (void *)address);
    return address ? CODE_SUCCESS
                   : session_end(session, HOST_CUT_SHORT,
                                 "it has a __managed__ variable that cannot be modelled");
}

Code answer_allocate(Session *session) {
    const uint64_t size = session->request.arguments[0];
    const MemoryKind kind = MIN(session->request.arguments[1], MEMORY_PINNED);
    if (size > CARD_BYTES)
        return session_refuse(session, CODE_MemoryAllocation,
                              "%zu bytes are more than the card has", size);
    const Allocation *allocation = size ? add(session, (Allocation){kind, .size = size}) : NULL;
    if (allocation)
        memset(memory_bytes(session, allocation), POISON, size);
    session->reply.values[0] = allocation ? allocation->address : 0;
    return CODE_SUCCESS;
}

Code answer_free(Session *session) {
    const uint64_t address = session->request.arguments[0];
    const bool pinned = session->request.arguments[1];
    const Allocation *allocation = memory_find(session, address);
    if (!address)
        return CODE_SUCCESS;
    if (!allocation || allocation->address != address || allocation->variable ||
        pinned != (allocation->kind == MEMORY_PINNED))
        return session_refuse(session, CODE_InvalidValue,
                              "the pointer is not one that %s gave, or was freed already",
                              pinned ? "cudaMallocHost" : "cudaMalloc");
    if (!allocation->lasting) {
        zero(session, allocation);
        g_array_remove_index(session->allocations,
                             allocation - (Allocation *)session->allocations->data);
    }
    return CODE_SUCCESS;
}

Code answer_kind(Session *session) {
    const Allocation *allocation = memory_find(session, session->request.arguments[0]);
    const bool pinned = session->request.arguments[1] == MEMORY_PINNED;
    if (allocation &&
        (pinned ? allocation->kind == MEMORY_PINNED
                : allocation->kind == MEMORY_MANAGED || is_managed(session, allocation)))
        return CODE_SUCCESS;
    return session_refuse(session, CODE_InvalidValue, "the memory is not from %s",
                          pinned ? "cudaMallocHost" : "cudaMallocManaged");
}

/* Programs reset the device as they end, so the variables keep their values until they are used.
 * A reset does not bring the card back after a fault. */
Code answer_reset(Session *session) {
    if (session->sticky)
        session->sticky = CODE_DevicesUnavailable;
    guint lasting = 0;
    FOR_EACH_VALUE(Allocation, allocation, session->allocations)
        lasting += allocation->lasting;
    g_array_set_size(session->allocations, lasting);
    session->was_reset = true;
    return CODE_SUCCESS;
}

/* One side of a copy. Without an allocation, it is plain host memory. */
typedef struct {
    Allocation *allocation;
    uint64_t offset;
} Place;

static void mention(Session *session, const Allocation *allocation, uint64_t offset) {
    session->event.symbol = session_keep(session, allocation->variable->name);
    session->event.offset = offset;
}

static Code check_room(Session *session, Place place, const char *side) {
    const Allocation *allocation = place.allocation;
    const size_t size = session->event.size;
    if (!allocation ||
        (place.offset <= allocation->size && size <= allocation->size - place.offset))
        return CODE_SUCCESS;
    if (allocation->variable)
        mention(session, allocation, place.offset);
    return session_refuse(
        session, CODE_InvalidValue, "%zu bytes from byte %zu do not fit in %s, which has %zu", size,
        place.offset, allocation->name ? allocation->name : side, allocation->size);
}

static Code find_pointer(Session *session, uint64_t address, bool on_device, const char *side,
                         Place *place) {
    Allocation *allocation = memory_find(session, address);
    *place = (Place){allocation, allocation ? address - allocation->address : address};
    if (allocation)
        return check_room(session, *place, side);
    if (!address)
        return session_refuse(session, CODE_InvalidValue, "%s is a null pointer", side);
    if (is_device_address(address))
        return session_refuse(session, CODE_InvalidValue,
                              "%s was freed, or lies outside its allocation", side);
    if (!on_device)
        return CODE_SUCCESS;
    FOR_EACH_VALUE(const Allocation, named, session->allocations)
        if (named->variable && address - named->shadow < named->size) {
            mention(session, named, address - named->shadow);
            return session_refuse(session, CODE_InvalidValue,
                                  "in host code %s is a symbol, and not a pointer to device memory",
                                  named->name);
        }
    return session_refuse(session, CODE_InvalidValue,
                          "%s is host memory, where device memory is needed", side);
}

static Code find_symbol(Session *session, uint64_t shadow, uint64_t offset, Place *place) {
    FOR_EACH_VALUE(Allocation, allocation, session->allocations)
        if (allocation->variable && shadow && allocation->shadow == shadow) {
            *place = (Place){allocation, offset};
            mention(session, allocation, offset);
            return check_room(session, *place, "");
        }
    if (g_hash_table_contains(session->unknown, (void *)shadow))
        session_end(session, HOST_CUT_SHORT,
                    "it uses a device variable that starts out with addresses in it");
    return session_refuse(
        session, CODE_InvalidSymbol,
        "the symbol is not a __constant__ or __device__ variable: give the variable "
        "itself, without & or quotes");
}

static Code record_fill(Session *session, Place to) {
    if (!to.allocation)
        return CODE_SUCCESS;
    to.allocation->filled = MAX(to.allocation->filled, to.offset + session->event.size);
    if (!to.allocation->variable)
        return CODE_SUCCESS;
    mention(session, to.allocation, to.offset);
    return session_record(session, HOST_FILL);
}

Code answer_set(Session *session) {
    const uint64_t *arguments = session->request.arguments;
    const size_t size = session->event.size = arguments[2];
    if (!size)
        return CODE_SUCCESS;
    Place to;
    const Code code = find_pointer(session, arguments[0], true, "the destination", &to);
    if (code)
        return code;
    memory_wake(session);
    memset(memory_bytes(session, to.allocation) + to.offset, (uint8_t)arguments[1], size);
    return record_fill(session, to);
}

/* A side that the kind puts on the host may be anywhere, since addresses are unified. */
Code answer_copy(Session *session) {
    const uint64_t *arguments = session->request.arguments;
    const size_t size = session->event.size = arguments[2];
    const uint64_t kind = arguments[3];
    const unsigned symbol_side = session->request.ask == ASK_COPY_TO_SYMBOL     ? TO_DEVICE
                                 : session->request.ask == ASK_COPY_FROM_SYMBOL ? FROM_DEVICE
                                                                                : 0;
    Place places[2] = {0};
    Code code = symbol_side ? find_symbol(session, arguments[symbol_side - 1], arguments[4],
                                          &places[symbol_side - 1])
                            : CODE_SUCCESS;
    if (code)
        return code;
    if (kind > COPY_DEFAULT || (kind < COPY_DEFAULT && (kind & symbol_side) != symbol_side))
        return session_refuse(session, CODE_InvalidMemcpyDirection,
                              "the kind of copy is not one that this call can make");
    for (unsigned i = 0; size && !code && i < 2; i++) {
        const unsigned side = i ? FROM_DEVICE : TO_DEVICE;
        if (side != symbol_side)
            code = find_pointer(session, arguments[i], kind & side,
                                i ? "the source" : "the destination", &places[i]);
        const Allocation *allocation = places[i].allocation;
        session->reply.values[i] =
            (allocation ? child_view(session, allocation) : 0) + places[i].offset;
    }
    if (code || !size)
        return code;
    /* The child does the copying, and must not be blamed for the time that takes. */
    session->copied += MIN(size, COPY_BUDGET);
    if (session->copied > COPY_BUDGET)
        return session_end(session, HOST_CUT_SHORT, "it copies more than %d MB", COPY_BUDGET >> 20);
    memory_wake(session);
    return record_fill(session, places[0]);
}

Code answer_symbol(Session *session) {
    Place place = {0};
    const Code code = find_symbol(session, session->request.arguments[0], 0, &place);
    if (place.allocation) {
        session->reply.values[0] = place.allocation->address;
        session->reply.values[1] = place.allocation->size;
    }
    return code;
}
