/* The questions that people ask about sines, answered from the data.
 *
 * Each is a Markdown file in reports/page/answers/, and they are taken in the order of their names.
 * Each is a template whose fields are queries, {{QUERY OPERAND...}}: answers.c lists them. */
#pragma once

#include "reports/dataset.h"

/* Appends each answer for which the dataset has all the data. Speeds are those of its card. */
void answers_write(const Dataset *dataset, GString *out);
