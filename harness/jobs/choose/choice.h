/* Finds the fastest method of the catalogue that meets an error budget. */
#pragma once

#include "harness/results/cost_record.h"
#include "harness/sweep/sweep.h"

typedef struct {
    Target target;
    SweepRequest sweep; /* the range, and the budget as its limits */
    Pattern pattern;    /* whose speed ranks the methods */
} Question;

typedef struct {
    Method *method; /* in the question's unit; a table has the size that the budget needs */
    double rate;    /* billions of evaluations a second, bound by arithmetic */

    enum { CANDIDATE_UNTRIED, CANDIDATE_FAILS, CANDIDATE_CHOSEN } verdict;
    Limit broken;    /* of one that fails: the limit, with its first failing input */
    bool very_first; /* every smaller input was tried, and not only samples of them */
} Candidate;

typedef struct {
    GArray *candidates; /* of Candidate, fastest first; those after the chosen one stay untried */
    char *card;         /* what the rates hold for */
    bool recorded;      /* the rates come from the recording, not from this machine */
    SweepRecord *proof; /* the chosen method's sweep of the whole range; NULL if none qualifies */
} Choice;

Choice *choice_make(const Device *device, const Question *question, GError **error);
void choice_free(Choice *choice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Choice, choice_free)

/* CUDA source that defines the method as a function `chosen_sin` or `chosen_cos` and needs nothing
 * else, but for the host's filling of a table, which its comments describe. */
char *choice_source(const Method *method);

/* A failed candidate's error at its first failing input, in the measure of the limit it broke. */
double candidate_error(const Candidate *candidate);

/* What `choose --json` prints. */
json_t *choice_json(const Choice *choice, const Question *question);

/* The first step of choice_make: fills the choice's candidates, card and `recorded`. */
bool candidates_rank(Choice *choice, const Device *device, const Question *question,
                     GError **error);
