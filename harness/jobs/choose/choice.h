/* Finds the cheapest sine that keeps an error budget: one of the catalogue, or one that is composed
 * for the purpose. */
#pragma once

#include "harness/jobs/choose/candidate.h"
#include "harness/jobs/choose/evidence.h"

typedef struct {
    GPtrArray *candidates;   /* of Candidate, fastest first */
    char *card;              /* what the rates hold for */
    bool recorded;           /* that is the recording's, and not this machine's */
    char *left_out;          /* why some candidates are missing; else NULL */
    const Candidate *chosen; /* NULL if none qualifies */
    Evidence *evidence;      /* for that one */
} Choice;

Choice *choice_make(const Device *device, const Question *question, GError **error);
void choice_free(Choice *choice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Choice, choice_free)
