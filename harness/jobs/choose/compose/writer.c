#include "harness/jobs/choose/compose/writer.h"

#include "harness/support/numbers.h"

void write_line(const Writer *writer, const char *format, ...) {
    g_autofree char *text = FORMATTED(format);
    g_string_append_printf(writer->out, "%s%s\n", *text == '#' ? "" : "    ", text);
}

/* Short values are given in decimal, and the others in hex, which is exact. */
Text writer_literal(const Writer *writer, double value) {
    const Format format = writer->type->format;
    if (fabs(value) < 1e6 && value * 16 == rint(value * 16))
        return text_printf(value == rint(value) ? "%.1f%s" : "%.10g%s", value, writer->f);
    return text_printf(
        "%s%s", number_hex(format, exact_round_double(format, value, MPFR_RNDN)).text, writer->f);
}

void writer_set_type(Writer *writer, const Type *type) {
    writer->type = type;
    writer->real = type->cuda_name;
    writer->f = format_is_wide(type->format) ? "" : "f";
}

void write_conversion(Writer *writer, const Type *type, const char *name) {
    if (writer->type != type) {
        write_line(writer, "const %s %s = (%s)%s;", type->cuda_name, name, type->cuda_name,
                   writer->angle);
        writer->angle = name;
    }
    writer_set_type(writer, type);
}

void write_bits(const Writer *writer, const char *name, const char *variable) {
    write_line(writer, "unsigned %s%s;", *writer->f ? "" : "long long ", name);
    write_line(writer, "memcpy(&%s, &%s, sizeof %s);", name, variable, name);
}
