/* The few sentences that open a report, computed from each method's best run. */
#pragma once

#include "reports/dataset.h"

/* How a writer appends a method's name, and any other text that comes from a results file. */
typedef struct {
    void (*name)(GString *out, const Entry *entry);
    void (*text)(GString *out, const char *text);
} Markup;

GStrv findings(const Dataset *dataset, Markup markup);
