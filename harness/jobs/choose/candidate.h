/* The methods that could answer a question, in order of speed. */
#pragma once

#include "harness/jobs/choose/compose/recipe.h"
#include "harness/jobs/choose/outputs.h"

typedef struct {
    char *name;
    Recipe *recipe; /* NULL for the user's own code */

    /* Billions of evaluations a second, bound by arithmetic: the best figure, and the one from
     * before any timing. */
    double rate, expected;
    enum { RATE_ESTIMATED, RATE_RECORDED, RATE_TIMED } source;

    enum {
        CANDIDATE_UNTRIED,
        CANDIDATE_PROMISING,
        CANDIDATE_FAILS,
        CANDIDATE_UNDECIDED,
        CANDIDATE_CHOSEN
    } verdict;
    const char *reason; /* interned: why it is undecided, or fails without breaking a limit */
    Limit broken;       /* the limit that it breaks, with its first failing input */
    Target target;      /* of the output that breaks it */
    bool very_first;    /* every smaller input was tried, and not only samples of them */
    double usage;       /* the share of the budget that it was seen to take */
    bool untunable;
    MemoryCheck memory; /* of its last sweep */
} Candidate;

/* With rates that are recorded or estimated for the card in *card. See recipes_for on *left_out. */
GPtrArray *candidates_list(const Device *device, const Question *question, char **card,
                           char **left_out, GError **error);

/* Fastest first. */
void candidates_sort(GPtrArray *candidates);

/* Whether `choose` wrote more than a call of the catalogue. */
bool candidate_is_composed(const Candidate *candidate);

/* Whether it is sincosf or one of its kin, in the question's type. */
bool candidate_is_cudas_pair(const Candidate *candidate);

/* Its code as it now stands, under the question's name. */
Outputs candidate_outputs(const Candidate *candidate, const Question *question);

/* Sets one of its recipe's flags that mend results, which makes it slower and untried. */
void candidate_mend(Candidate *candidate, bool *mend);

/* Has its recipe give the right result at the input where it failed, and makes it untried. */
void candidate_name_failure(Candidate *candidate);

/* Its error at the first failing input, in the measure of the limit that it broke. */
double candidate_error(const Candidate *candidate);
