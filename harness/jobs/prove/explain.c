#include "harness/jobs/prove/explain.h"

#include "harness/compile/compile.h"
#include "harness/compile/ptx/lines.h"
#include "harness/jobs/prove/listing.h"
#include "harness/support/order.h"

/* Causes that add less than this share of the greatest are summed as one. */
#define LISTED_SHARE 0.002

void wording_start(Wording *wording, const Program *program, const MethodSteps *steps) {
    g_autoptr(Method) method = method_copy(program->method);
    method_add_flags(method, "-lineinfo");
    const Device *device = program->device;
    *wording = (Wording){steps, method->includes
                                    ? method_compile(method, device->nvcc, device->arch, NULL, NULL)
                                    : NULL};
}

void wording_clear(Wording *wording) {
    ptx_module_free(wording->lined);
}

/* "my.cuh:12 (fma.rn.f64 %fd9, %fd7, %fd2, %fd2)", or the instruction alone. */
static char *step_text(const Wording *wording, const Step *step) {
    const PtxModule *ptx = wording->steps->ptx;
    const PtxSpan span = step->instruction->span;
    g_autofree char *raw =
        g_utf8_make_valid(ptx->text + span.start, MIN(span.end - span.start, 200));
    g_autofree char *instruction = g_strstrip(text_substitute(raw, "[\\s;]+", " "));
    const SourceLine line =
        wording->lined ? ptx_user_line(ptx, step->instruction, wording->lined) : NO_LINE;
    return line.line ? g_strdup_printf("%s:%u (%s)", line.file.text, line.line, instruction)
                     : g_steal_pointer(&instruction);
}

static char *cause_text(const Wording *wording, const ErrorShare *share) {
    if (share->kind == SHARE_APPROXIMATION)
        return g_strdup("the approximation itself, with exact arithmetic");
    if (share->kind == SHARE_TURNS)
        return g_strdup("the error in the period that the code takes off, times the turns");
    if (share->step->kind == STEP_CALL)
        return g_strdup("CUDA's reduction of a large angle");
    g_autofree char *step = step_text(wording, share->step);
    return g_strdup_printf("rounding in %s, whose result is about %.4g", step, share->value);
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

/* "where |x| is 0.5236 past a whole number of half turns, from 3.7 to 2e+09". */
static char *box_text(const Domain *domain, const Box *box) {
    const Format format = domain->target.input->format;
    const double lo = bits_value(format, box->sides[AXIS_X].lo);
    const double hi = bits_value(format, box->sides[AXIS_X].hi);
    const double offset = (offset_at(box->sides[AXIS_T].lo) + offset_at(box->sides[AXIS_T].hi)) / 2;
    if (box->one_turn)
        return g_strdup_printf("near x = %.7g", box->negative ? -hi : hi);
    return g_strdup_printf("where |x| is %.4g %s %s, from %.6g to %.6g", fabs(offset),
                           offset < 0 ? "short of" : "past",
                           box->quadrant % 2 ? "an odd number of quarter turns"
                                             : "a whole number of half turns",
                           lo, hi);
}

void explain_peak(const Proof *proof, const Wording *wording, Bound *bound) {
    const Leaf *peak = proof_peak(proof, MEASURE_ULP);
    const Witness *worst = &proof->worst[MEASURE_ULP];
    if (!peak || isinf(bound->max_ulp))
        return;
    const Box box = peak->listed && worst->key <= bound->max_ulp
                        ? box_around(&proof->domain, peak->box, worst->x)
                        : peak->box;
    g_autofree char *place = box_text(&proof->domain, &box);
    bound->peak = g_strconcat(place, peak->listed ? ", at an input that attains it" : NULL, NULL);
    g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(ErrorShare));
    box_assess(&proof->domain, proof->interpreter, &box, shares);
    g_array_sort(shares, greater_first);
    double rest = 0;
    FOR_EACH_VALUE(const ErrorShare, share, shares) {
        if (share->ulps < LISTED_SHARE * g_array_index(shares, ErrorShare, 0).ulps ||
            share_index >= 32)
            rest += share->ulps;
        else
            g_array_append_vals(bound->terms, &(BoundTerm){cause_text(wording, share), share->ulps},
                                1);
    }
    if (rest > 0)
        g_array_append_vals(bound->terms, &(BoundTerm){g_strdup("all other causes"), rest}, 1);
}

char *explain_reach(const Proof *proof, const Wording *wording) {
    const Refusal refusal = proof->refusal;
    const Text from = number_decimal(proof->domain.target.input->format, proof->reach);
    if (!refusal.why)
        return g_strdup_printf("at |x| = %s the result is a NaN, infinite or huge", from.text);
    g_autofree char *subject =
        refusal.step ? step_text(wording, refusal.step) : g_strdup("the code");
    return g_strdup_printf("from |x| = %s on, %s %s", from.text, subject, refusal.why);
}
