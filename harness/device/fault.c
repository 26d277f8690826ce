#include "harness/device/fault.h"

#include <glib.h>
#include <inttypes.h>

static const char *const descriptions[] = {
    [FAULT_NONE] = "no fault",
    [FAULT_READ] = "read of",
    [FAULT_WRITE] = "write to",
    [FAULT_READ_ONLY] = "write to",
    [FAULT_MISALIGNED] = "misaligned access to",
    [FAULT_RACE] = "a shared-memory race on",
    [FAULT_GLOBAL_RACE] = "a global-memory race on",
    [FAULT_WARP_MASK] = "a warp function whose mask is not the threads that call it",
    [FAULT_SPACE] = "a global access, such as __ldg, to shared or local memory",
    [FAULT_ENDLESS] = "an infinite loop",
    [FAULT_DIVISION] = "an integer division by zero",
    [FAULT_TRAP] = "a trap",
    [FAULT_ASSERT] = "a failed assertion",
};

bool fault_is_access(const Fault *fault) {
    return fault->kind >= FAULT_READ && fault->kind <= FAULT_MISALIGNED;
}

bool fault_is_race(const Fault *fault) {
    return fault->kind == FAULT_RACE || fault->kind == FAULT_GLOBAL_RACE;
}

char *fault_describe(const Fault *fault) {
    const char *what = descriptions[fault->kind];
    if (fault_is_race(fault) && fault->other_block != fault->block)
        return g_strdup_printf("%s %s[%" PRId64 "], which thread %u of block %u and thread %u of "
                               "block %u touch in the same launch",
                               what, fault->object, fault->index, fault->other_thread,
                               fault->other_block, fault->thread, fault->block);
    if (fault_is_race(fault))
        return g_strdup_printf("%s %s[%" PRId64 "], which threads %u and %u touch with no barrier "
                               "between",
                               what, fault->object, fault->index,
                               MIN(fault->other_thread, fault->thread),
                               MAX(fault->other_thread, fault->thread));
    if (!fault_is_access(fault))
        return g_strdup(what);
    if (!*fault->object)
        return g_strdup_printf("%s address 0x%" PRIx64 ", which is in no variable or buffer", what,
                               (uint64_t)fault->offset);
    if (fault->kind == FAULT_MISALIGNED)
        return g_strdup_printf("%s byte %" PRId64 " of %s", what, fault->offset, fault->object);
    if (fault->kind == FAULT_READ_ONLY)
        return g_strdup_printf("%s %s[%" PRId64 "], which is read-only", what, fault->object,
                               fault->index);
    return g_strdup_printf("%s %s[%" PRId64 "], which has %" PRIu64 " %s", what, fault->object,
                           fault->index, fault->entries, fault->entries == 1 ? "entry" : "entries");
}
