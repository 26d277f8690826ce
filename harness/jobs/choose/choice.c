/* Takes the candidates in order of speed. Samples rule most of them out at once; a card times those
 * that are left near the top; and the first to pass a sweep of the whole range is chosen. */
#include "harness/jobs/choose/choice.h"

#include "harness/jobs/cost/timing.h"

/* Composed candidates that are compiled together; tunings in all; candidates that a card times. */
enum { BATCH = 8, MOST_TUNINGS = 3, MOST_TIMED = 12 };

/* Tuning gains at most about this much. An estimate may be this far short of the card's time. */
static const double TUNABLE_USAGE = 1.2, ESTIMATE_DOUBT = 0.6;

typedef struct {
    Choice *choice;
    const Device *device;
    const Question *question;
    int tunings;
} Search;

/* Screens the untried candidates that are at least so fast, up to a batch of them. Those of the
 * catalogue are compiled one by one, so a batch stops at its second. */
static bool screen_next(const Search *search, double least_rate, bool all, GError **error) {
    g_autoptr(GPtrArray) batch = g_ptr_array_new();
    unsigned listed = 0;
    FOR_EACH(Candidate, candidate, search->choice->candidates) {
        if (candidate->verdict != CANDIDATE_UNTRIED)
            continue;
        listed += !candidate->recipe;
        const bool room =
            all ? !candidate->recipe || batch->len < MOST_TIMED : batch->len < BATCH && listed < 2;
        if (candidate->own || (room && candidate->rate >= least_rate))
            g_ptr_array_add(batch, candidate);
    }
    return candidates_screen(batch, search->device, search->question, error);
}

/* Times the first candidate that is promising, and all that may be as fast on this card. */
static bool time_rivals(const Search *search, const Candidate *first, GError **error) {
    if (!screen_next(search, ESTIMATE_DOUBT * first->rate, true, error))
        return false;
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    g_autoptr(GPtrArray) methods = g_ptr_array_new();
    FOR_EACH(Candidate, candidate, search->choice->candidates) {
        if (candidate->verdict == CANDIDATE_PROMISING && candidate->source != RATE_TIMED &&
            (rivals->len < MOST_TIMED || !candidate->recipe)) {
            g_ptr_array_add(rivals, candidate);
            g_ptr_array_add(methods, candidate->method);
        }
    }
    cost_prepare_all(search->device, methods);
    FOR_EACH(Candidate, rival, rivals) {
        Rate rate;
        if (!cost_rate(search->device, rival->method, search->question->pattern, &rate, error))
            return false;
        rival->rate = rate.median;
        rival->source = RATE_TIMED;
    }
    candidates_sort(search->choice->candidates);
    return true;
}

static bool is_tunable(const Search *search, const Candidate *candidate) {
    return candidate->verdict == CANDIDATE_FAILS && candidate->recipe && !candidate->tuned &&
           candidate->usage < TUNABLE_USAGE && search->tunings < MOST_TUNINGS &&
           candidate->recipe->polynomials[0].terms > 1 &&
           candidate->recipe->computing == candidate->recipe->target.type;
}

/* The fastest that has not failed for good. Times on this card do not compare with rates for
 * another, so one that was timed comes before any that is untried. */
static Candidate *next_candidate(const Search *search) {
    bool timed = false;
    FOR_EACH(const Candidate, candidate, search->choice->candidates)
        timed |= candidate->verdict == CANDIDATE_PROMISING && candidate->source == RATE_TIMED;
    FOR_EACH(Candidate, candidate, search->choice->candidates)
        if (timed ? candidate->verdict == CANDIDATE_PROMISING && candidate->source == RATE_TIMED
                  : candidate->verdict <= CANDIDATE_PROMISING || is_tunable(search, candidate))
            return candidate;
    return NULL;
}

static bool advance(Search *search, Candidate *candidate, GError **error) {
    if (candidate->verdict == CANDIDATE_UNTRIED)
        return screen_next(search, 0, false, error);
    if (candidate->verdict == CANDIDATE_FAILS) {
        search->tunings++;
        return candidate_tune(candidate, search->device, search->question, error);
    }
    if (search->device->can_time && candidate->source != RATE_TIMED)
        return time_rivals(search, candidate, error);
    return candidate_prove(candidate, search->device, search->question, &search->choice->proof,
                           error);
}

Choice *choice_make(const Device *device, const Question *question, GError **error) {
    g_autoptr(Choice) choice = g_new0(Choice, 1);
    choice->candidates = g_ptr_array_new_with_free_func((GDestroyNotify)candidate_free);
    if (!candidates_list(choice, device, question, error))
        return NULL;
    Search search = {choice, device, question, 0};
    for (Candidate *candidate; !choice->proof && (candidate = next_candidate(&search));) {
        if (!advance(&search, candidate, error))
            return NULL;
        choice->chosen = choice->proof ? candidate : NULL;
    }
    return g_steal_pointer(&choice);
}

void choice_free(Choice *choice) {
    g_ptr_array_unref(choice->candidates);
    g_free(choice->card);
    g_free(choice->left_out);
    sweep_record_free(choice->proof);
    g_free(choice);
}
