/* Finds the cheapest sine that keeps an error budget: one of the catalogue, or one that is composed
 * for the purpose. */
#pragma once

#include "harness/jobs/choose/recipe.h"

typedef struct {
    Method *method; /* in the question's unit */
    Recipe *recipe; /* NULL for one of the catalogue, and for the user's own */
    bool own;

    double rate; /* billions of evaluations a second, bound by arithmetic */
    enum { RATE_ESTIMATED, RATE_RECORDED, RATE_TIMED } source;

    enum {
        CANDIDATE_UNTRIED,
        CANDIDATE_PROMISING,
        CANDIDATE_FAILS,
        CANDIDATE_UNDECIDED,
        CANDIDATE_CHOSEN
    } verdict;
    const char *why_undecided; /* interned */
    Limit broken;              /* of one that fails: the limit, with its first failing input */
    bool very_first;           /* every smaller input was tried, and not only samples of them */
    double usage;              /* the share of the budget that it was seen to take */
    bool tuned;
    MemoryCheck memory; /* of its last sweep */
} Candidate;

typedef struct {
    GPtrArray *candidates;   /* of Candidate, fastest first */
    char *card;              /* what the rates hold for */
    bool recorded;           /* that is the recording's, and not this machine's */
    char *left_out;          /* why some candidates are missing; else NULL */
    const Candidate *chosen; /* NULL if none qualifies */
    SweepRecord *proof;      /* its sweep of the whole range */
} Choice;

/* Where the proof is sampled, composed code may take only this share of the budget, so that other
 * samples do not break it. */
#define SAMPLED_SHARE 0.95

Choice *choice_make(const Device *device, const Question *question, GError **error);
void choice_free(Choice *choice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Choice, choice_free)

/* candidates.c */

/* Lists them, with rates that are recorded or estimated, and sets `card` and `left_out`. */
bool candidates_list(Choice *choice, const Device *device, const Question *question,
                     GError **error);
void candidates_sort(GPtrArray *candidates);
void candidate_free(Candidate *candidate);

/* A method of the question's target that is this expression, after this code. */
Method *composed_method(const Question *question, const char *code, const char *expression);

/* Makes its method that of its recipe as it now stands. */
void candidate_compose(Candidate *candidate, const Question *question);

/* trial.c */

/* Tries each of these on samples, which leaves it promising, failed or undecided. */
bool candidates_screen(GPtrArray *candidates, const Device *device, const Question *question,
                       GError **error);

/* Sweeps the whole range, unless it fails sooner. *proof is set only if it is chosen. */
bool candidate_prove(Candidate *candidate, const Device *device, const Question *question,
                     SweepRecord **proof, GError **error);

/* Adjusts the last bits of a failed candidate's coefficients. If it then keeps the budget on
 * samples, it is promising again. */
bool candidate_tune(Candidate *candidate, const Device *device, const Question *question,
                    GError **error);

/* header.c */

/* "chosen_sin" or "chosen_cos". */
Text chosen_name(Target target);

/* The header to keep, which defines that function, and the expression that calls it. For the user's
 * own code, they are that code's includes and expression. */
char *choice_header(const Choice *choice, const Question *question);
char *choice_expression(const Choice *choice);

/* A catalogue method as that function, with all that it needs. */
char *listed_code(const Method *method);

/* choice_json.c */

/* A failed candidate's error at its first failing input, in the measure of the limit it broke. */
double candidate_error(const Candidate *candidate);

/* What `choose --json` prints. */
json_t *choice_json(const Choice *choice, const Question *question);
