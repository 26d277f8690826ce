#include "harness/results/memory_check.h"

#include "harness/support/numbers.h"

#define KEY "memory_check"

void memory_check_put_json(json_t *object, MemoryCheck check) {
    if (check.inputs || check.why_not)
        json_object_set_new(object, KEY,
                            json_pack("{so so}", "inputs", json_count(check.inputs), "why_not",
                                      json_text_or_null(check.why_not)));
}

MemoryCheck memory_check_from_json(Field object) {
    const Field field = field_optional(object, KEY);
    const Field why_not = field_optional(field, "why_not");
    return (MemoryCheck){field_integer(field_required(field, "inputs"), 0, INT64_MAX),
                         why_not.json ? g_intern_string(field_text(why_not)) : NULL};
}

char *memory_check_text(MemoryCheck check) {
    if (check.why_not)
        return g_strconcat("not checked, since ", check.why_not, NULL);
    return check.inputs
               ? g_strdup_printf("checked on the CPU at %s input%s",
                                 number_count(check.inputs).text, check.inputs == 1 ? "" : "s")
               : NULL;
}
