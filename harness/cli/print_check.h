/* What `check` found, as JSON and as readable text. */
#pragma once

#include "harness/jobs/check/diagnosis.h"
#include "harness/results/results.h"

typedef struct {
    const Dump *dump;
    const Assessment *assessment;
    const Matches *matches; /* NULL if matching was not tried */
    const char *unmatched;  /* then, why not */
    json_t *diagnoses;
} Check;

/* Adds "matches", "matching", "diagnoses" and "dump" to the JSON of a results file. */
void check_put_json(const Check *check, json_t *json);

/* Prints it on stdout. */
void print_check(const Check *check, const Environment *environment, bool details);
