#include "harness/jobs/prove/explain.h"

#include "harness/jobs/prove/listing.h"
#include "harness/support/order.h"

/* Causes that add less than this share of the greatest are summed as one. */
#define LISTED_SHARE 0.002

/* "fma.rn.f64 %fd9, %fd7, %fd2, %fd2". */
static char *instruction_text(const MethodSteps *steps, const Step *step) {
    const PtxSpan span = step->instruction->span;
    g_autofree char *raw =
        g_utf8_make_valid(steps->ptx->text + span.start, MIN(span.end - span.start, 200));
    return g_strstrip(text_substitute(raw, "[\\s;]+", " "));
}

static char *cause_text(const MethodSteps *steps, const ErrorShare *share) {
    if (share->kind == SHARE_APPROXIMATION)
        return g_strdup("the approximation itself, with exact arithmetic");
    if (share->kind == SHARE_TURNS)
        return g_strdup("the error in the period that the code takes off, times the turns");
    if (share->step->kind == STEP_CALL)
        return g_strdup_printf("CUDA's reduction of a large angle, to %.6g", share->value);
    g_autofree char *instruction = instruction_text(steps, share->step);
    return g_strdup_printf("rounding %.6g in %s", share->value, instruction);
}

static int greater_first(const void *a, const void *b) {
    return order_doubles(&((const ErrorShare *)b)->ulps, &((const ErrorShare *)a)->ulps);
}

static bool holds_input(Lister *lister, const Box *box, uint64_t x) {
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    box_list(lister, box, G_MAXUINT16, inputs);
    FOR_EACH_VALUE(const uint64_t, input, inputs)
        if (*input == x)
            return true;
    return false;
}

/* The inputs near x in magnitude and in offset, from a box of few inputs that holds x. */
static Box box_around(const Domain *domain, Box box, uint64_t x) {
    const Format format = domain->target.input->format;
    const int64_t magnitude = (int64_t)bits_magnitude(format, x);
    const int64_t near = (int64_t)format_min_normal(format) / 64;
    g_autoptr(Lister) lister = lister_new(domain);
    Run *sides = box.sides;
    sides[AXIS_X] =
        (Run){MAX(sides[AXIS_X].lo, magnitude - near), MIN(sides[AXIS_X].hi, magnitude + near)};
    while (sides[AXIS_T].hi - sides[AXIS_T].lo > (int64_t)1 << 40) {
        Box parts[3];
        const int count = cut_apply(domain, &box, cut_in_half(domain, &box, AXIS_T), parts);
        if (count == 0)
            break;
        box = parts[count == 2 && !holds_input(lister, parts, x)];
    }
    return box;
}

/* "0.5236 past a multiple of a half turn, for |x| from 1.5 to 2e+09". */
static char *box_text(const Domain *domain, const Box *box) {
    const Format format = domain->target.input->format;
    const double lo = bits_value(format, box->sides[AXIS_X].lo);
    const double hi = bits_value(format, box->sides[AXIS_X].hi);
    const double offset = (offset_at(box->sides[AXIS_T].lo) + offset_at(box->sides[AXIS_T].hi)) / 2;
    if (box->one_turn)
        return g_strdup_printf("near x = %.7g", box->negative ? -hi : hi);
    return g_strdup_printf("where |x| is %.7g %s %s, from %.6g to %.6g", fabs(offset),
                           offset < 0 ? "short of" : "past",
                           box->quadrant % 2 ? "an odd number of quarter turns"
                                             : "a whole number of half turns",
                           lo, hi);
}

void explain_peak(const Proof *proof, const MethodSteps *steps, Bound *bound) {
    const Leaf *peak = proof_peak(proof, MEASURE_ULP);
    const Witness *worst = &proof->worst[MEASURE_ULP];
    if (!peak || isinf(bound->max_ulp))
        return;
    const Box box = peak->listed && worst->key <= bound->max_ulp
                        ? box_around(&proof->domain, peak->box, worst->x)
                        : peak->box;
    bound->peak = box_text(&proof->domain, &box);
    g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(ErrorShare));
    box_assess(&proof->domain, proof->interpreter, &box, shares);
    g_array_sort(shares, greater_first);
    double rest = 0;
    FOR_EACH_VALUE(const ErrorShare, share, shares) {
        if (share->ulps < LISTED_SHARE * g_array_index(shares, ErrorShare, 0).ulps ||
            share_index >= 32)
            rest += share->ulps;
        else
            g_array_append_vals(bound->terms, &(BoundTerm){cause_text(steps, share), share->ulps},
                                1);
    }
    if (rest > 0)
        g_array_append_vals(bound->terms, &(BoundTerm){g_strdup("all other causes"), rest}, 1);
}

char *explain_reach(const Proof *proof, const MethodSteps *steps) {
    const Refusal refusal = proof->refusal;
    const Text from = number_decimal(proof->domain.target.input->format, proof->reach);
    if (!refusal.why)
        return g_strdup_printf("at |x| = %s the result is a NaN, infinite or huge", from.text);
    const bool named = refusal.step && refusal.step->kind != STEP_EXIT;
    g_autofree char *instruction = named ? instruction_text(steps, refusal.step) : NULL;
    g_autofree char *subject = named ? g_strdup_printf("'%s'", instruction) : g_strdup("the code");
    return g_strdup_printf("from |x| = %s on, %s %s", from.text, subject, refusal.why);
}
