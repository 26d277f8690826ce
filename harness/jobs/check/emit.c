#include "harness/jobs/check/emit.h"

#include "harness/jobs/check/read/npy.h"
#include "harness/jobs/check/read/printed.h"
#include "harness/results/recorded.h"
#include "harness/support/files.h"
#include "harness/support/packed.h"
#include "harness/sweep/plan.h"

static int by_value(const void *a, const void *b, void *format) {
    const int64_t left = range_place(*(Format *)format, *(const uint64_t *)a);
    const int64_t right = range_place(*(Format *)format, *(const uint64_t *)b);
    return (left > right) - (left < right);
}

GArray *emit_inputs(Target target, Range range, uint64_t samples, uint64_t seed, GError **error) {
    g_autoptr(Results) recorded = recorded_results(error);
    if (!recorded)
        return NULL;
    g_autoptr(GArray) chosen = results_notable_inputs(recorded, target);
    g_autoptr(Tally) tally = tally_new(target, range);
    g_autoptr(Plan) plan = plan_new(tally, samples, seed);
    Format format = target.type->format;
    for (uint64_t index = 0; index < plan->tiles; index++) {
        double weight;
        const Tile tile = plan_tile(plan, index, &weight);
        for (uint32_t i = 0; i < tile.count; i++) {
            const uint64_t x = tile_input(&tile, i);
            g_array_append_val(chosen, x);
        }
    }
    g_array_append_vals(chosen, (const uint64_t[]){range.lo, range.hi}, 2);
    GArray *inputs = plan_hard_inputs(target, range, chosen);
    g_array_sort_with_data(inputs, by_value, &format);
    return inputs;
}

Form emit_form(const char *name) {
    return text_matches(name, "(?i)\\.npy\\z")         ? FORM_NPY
           : text_matches(name, "(?i)\\.(bin|raw)\\z") ? FORM_RAW
                                                       : FORM_TEXT;
}

bool emit_write(const char *path, const Packed *array, GError **error) {
    const Form form = emit_form(path);
    const Format format = array->type->format;
    const size_t size = packed_size(format);
    if (form == FORM_RAW)
        return file_write(path, array->values, (gssize)(array->count * size), error);
    const bool widened = form == FORM_NPY && array->type == &TYPES[TYPE_BF16];
    g_autoptr(GString) file = g_string_new(NULL);
    const Text axis = text_printf("(%zu,)", array->count);
    if (form == FORM_NPY)
        npy_append_header(file, widened ? &TYPES[TYPE_F32] : array->type,
                          array->shape ? array->shape : axis.text, array->fortran);
    if (form == FORM_NPY && !widened)
        g_string_append_len(file, array->values, (gssize)(array->count * size));
    /* Never fewer digits than float32 needs, since that is what most programs read a half as. */
    const int digits =
        printed_full_digits(TYPES[format_is_wide(format) ? TYPE_F64 : TYPE_F32].format);
    for (size_t i = 0; (widened || form == FORM_TEXT) && i < array->count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, (const char *)array->values + i * size, size);
        if (widened)
            g_string_append_len(file, (const char *)&(uint32_t){(uint32_t)bits << 16},
                                sizeof(float));
        else
            g_string_append_printf(file, "%.*g\n", digits, bits_value(format, bits));
    }
    return file_write(path, file->str, (gssize)file->len, error);
}
