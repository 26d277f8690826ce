#include "harness/jobs/choose/choice.h"

#include "harness/support/assets.h"
#include "harness/support/numbers.h"
#include "reference/exact.h"

/* Appends a header of kernels/methods/, with those that it includes written out in place. */
static void append_header(GString *source, const char *name) {
    g_autofree char *path = g_strconcat("kernels/methods/", name, NULL);
    g_auto(GStrv) lines = g_strsplit(asset_text(path), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) quoted = g_strsplit(*line, "\"", 3);
        if (g_str_has_prefix(*line, "#include \""))
            append_header(source, quoted[1]);
        else if (!g_str_equal(*line, "#pragma once") &&
                 (**line || !g_str_has_suffix(source->str, "\n\n")))
            g_string_append_printf(source, "%s\n", *line);
    }
}

char *choice_source(const Method *method) {
    const Target target = method->target;
    const Format format = target.type->format;
    const char *real = target.type->cuda_name;
    GString *source = g_string_new(
        format.width == 16 ? "#include <cuda_bf16.h>\n#include <cuda_fp16.h>\n\n" : NULL);
    if (method->table)
        g_string_append_printf(source, "#define TABLE_SIZE %d\n\n", method->table_size);
    if (method->header)
        append_header(source, method->header);
    if (method->table && !target.fn->odd)
        g_string_append(source, "// For a cosine, fill the table with cosines instead.\n");
    if (method->setup)
        g_string_append_printf(source, "// Every thread of the block must first call %s.\n",
                               method->setup);

    g_string_append_printf(source,
                           "// x is in %s. Compile without " FAST_MATH_FLAG
                           ".\n__device__ inline %s chosen_%s(%s x) {\n",
                           target.unit->title, real, target.fn->name, real);
    if (target.unit != method->native_unit)
        g_string_append_printf(
            source, "    x = x * (%s)%s; // to %s\n", real,
            number_hex(format, exact_conversion(format, target.unit, method->native_unit)).text,
            method->native_unit->title);
    g_string_append_printf(source, "    return %s;\n}\n", method->expression);
    return g_string_free(source, FALSE);
}
