#include "harness/compile/cubin.h"

#include <elf.h>

/* An instruction has 128 bits. These fields lie alike from sm_75 to sm_120. */
typedef struct {
    guint64 opcode : 9, form : 3, : 20, constant : 32;
    guint64 : 16, flushes : 1, : 3, scale : 3, predicate : 4, : 37;
} Instruction;

enum { FSETP = 0x00b, FMUL = 0x020, WITH_CONSTANT = 4, UNSCALED = 4, ALWAYS_TRUE = 7 };
enum { FLOAT32_EXPONENT = 0x7f800000 };

static bool copy_out(GBytes *file, size_t offset, void *to, size_t size) {
    const void *from = g_bytes_get_region(file, size, offset, 1);
    if (from)
        memcpy(to, from, size);
    return from != NULL;
}

/* The contents of the sections whose names begin so, one after another. NULL for a damaged file. */
static GBytes *join_sections(GBytes *cubin, const char *prefix) {
    Elf64_Ehdr file;
    Elf64_Shdr names, section;
    if (!copy_out(cubin, 0, &file, sizeof file) || memcmp(file.e_ident, ELFMAG, SELFMAG) != 0 ||
        !copy_out(cubin, file.e_shoff + file.e_shstrndx * sizeof names, &names, sizeof names))
        return NULL;
    g_autoptr(GByteArray) joined = g_byte_array_new();
    for (unsigned i = 0; i < file.e_shnum; i++) {
        if (!copy_out(cubin, file.e_shoff + i * sizeof section, &section, sizeof section))
            return NULL;
        const char *name =
            g_bytes_get_region(cubin, 1, names.sh_offset + section.sh_name, strlen(prefix));
        if (!name || memcmp(name, prefix, strlen(prefix)) != 0)
            continue;
        const guint8 *contents = g_bytes_get_region(cubin, 1, section.sh_offset, section.sh_size);
        if (!contents)
            return NULL;
        g_byte_array_append(joined, contents, (guint)section.sh_size);
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&joined));
}

static unsigned count(GBytes *cubin, bool (*matches)(Instruction, guint32), guint32 argument) {
    g_autoptr(GBytes) text = join_sections(cubin, ".text.");
    unsigned found = 0;
    Instruction instruction;
    for (size_t at = 0; text && copy_out(text, at, &instruction, sizeof instruction);
         at += sizeof instruction)
        found += matches(instruction, argument);
    return found;
}

static bool has_constant(Instruction instruction, guint32 bits) {
    return instruction.constant == bits;
}

static bool is_scaled(Instruction instruction, G_GNUC_UNUSED guint32 unused) {
    return instruction.opcode == FMUL && instruction.scale != UNSCALED;
}

static bool is_joined_comparison(Instruction instruction, G_GNUC_UNUSED guint32 unused) {
    const bool with_normal =
        instruction.form == WITH_CONSTANT && instruction.constant & FLOAT32_EXPONENT;
    return instruction.opcode == FSETP && !instruction.flushes && !with_normal &&
           instruction.predicate != ALWAYS_TRUE;
}

unsigned cubin_count_constant(GBytes *cubin, guint32 bits) {
    return count(cubin, has_constant, bits);
}

unsigned cubin_count_scaled(GBytes *cubin) {
    return count(cubin, is_scaled, 0);
}

unsigned cubin_count_joined_comparisons(GBytes *cubin) {
    return count(cubin, is_joined_comparison, 0);
}

static bool symbol_is(GBytes *symbols, GBytes *names, guint32 index, const char *name) {
    Elf64_Sym symbol;
    const char *own = copy_out(symbols, index * sizeof symbol, &symbol, sizeof symbol)
                          ? g_bytes_get_region(names, 1, symbol.st_name, strlen(name) + 1)
                          : NULL;
    return own && memcmp(own, name, strlen(name) + 1) == 0;
}

/* .nv.info is a list of attributes. Those of the sized form are followed by `value` bytes. */
unsigned cubin_registers(GBytes *cubin, const char *kernel) {
    enum { SIZED_FORM = 4, REGISTER_COUNT = 0x2f };
    struct {
        guint8 form, attribute;
        guint16 value;
        guint32 symbol, registers;
    } entry;
    g_autoptr(GBytes) list = join_sections(cubin, ".nv.info");
    g_autoptr(GBytes) symbols = join_sections(cubin, ".symtab");
    g_autoptr(GBytes) names = join_sections(cubin, ".strtab");
    for (size_t at = 0; list && symbols && names && copy_out(list, at, &entry, sizeof entry);
         at += sizeof(guint32) + (entry.form == SIZED_FORM ? entry.value : 0))
        if (entry.attribute == REGISTER_COUNT && symbol_is(symbols, names, entry.symbol, kernel))
            return entry.registers;
    return 0;
}

static bool same_sections(GBytes *first, GBytes *second, const char *prefix, size_t least_size) {
    g_autoptr(GBytes) one = join_sections(first, prefix);
    g_autoptr(GBytes) other = join_sections(second, prefix);
    return one && other && g_bytes_get_size(one) >= least_size && g_bytes_equal(one, other);
}

bool cubin_same_code(GBytes *first, GBytes *second) {
    return same_sections(first, second, ".text.", sizeof(Instruction)) &&
           same_sections(first, second, ".nv.constant", 0);
}
