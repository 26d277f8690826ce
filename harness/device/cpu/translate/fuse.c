#include "harness/device/cpu/translate/fuse.h"

#include "harness/device/cpu/translate/constants.h"
#include "harness/device/cpu/translate/flow.h"

#include <math.h>

/* An operand of a sum that is a product, or its negative. */
typedef struct {
    struct Product *product;
    bool negated;
} Term;

typedef struct Product {
    const Step *step;
    unsigned sums;    /* that have it as one operand */
    unsigned others;  /* other uses, which need it rounded */
    unsigned passed;  /* of those, stores of a call's argument or result */
    Step *scaling;    /* of those, a multiplication by a small power of two */
    bool escapes;     /* it may be read after its basic block */
    bool added_whole; /* it is the addend where another product was fused */
} Product;

/* A register that holds a product. */
typedef struct {
    unsigned reg;
    bool negated;
} Holder;

enum { HOLDER_LIMIT = 16 };

typedef struct {
    Code *code;
    Flow *flow;
    Constants *constants;
    Product *products; /* for each step */
    Term (*terms)[2];  /* for each step */
} Fusing;

static bool is_sum(const Step *step) {
    return step->fusable && (step->role == ROLE_ADD || step->role == ROLE_SUB);
}

/* For a multiplication by a small power of two, that factor; else 0. */
static double power_factor(const Fusing *fusing, const Step *step, int input) {
    if (step->role != ROLE_MUL || step->mode & (MODE_DIRECTED | MODE_SATURATE))
        return 0;
    return constants_power(fusing->constants, step->inputs[input]);
}

static bool is_product(const Fusing *fusing, const Step *step) {
    return step->role == ROLE_MUL && step->fusable &&
           !(step->mode & (MODE_SATURATE | MODE_FOLDED)) &&
           fabs(power_factor(fusing, step, 0)) != 1 && fabs(power_factor(fusing, step, 1)) != 1;
}

static bool same_factor(const Fusing *fusing, const Step *first, int i, const Step *second, int j) {
    return constants_same(fusing->constants, first->inputs[i], second->inputs[j]);
}

/* Whether the reader's output is the product again. If so, it updates *negated. */
static bool hands_on(const Fusing *fusing, const Step *own, const Step *reader, int input,
                     bool *negated) {
    const unsigned width = ptx_type_width(own->type);
    if (reader->kind == STEP_MOVE)
        return ptx_type_width(reader->output.type) == width &&
               ptx_type_width(reader->inputs[0].type) == width;
    if (reader->kind != STEP_COMPUTE || reader->type != own->type ||
        reader->mode & ~own->mode & MODE_FTZ)
        return false;
    if (reader->role == ROLE_ABS && own->type == PTX_F32 && same_factor(fusing, own, 0, own, 1)) {
        *negated = false;
        return true;
    }
    const double factor = reader->role == ROLE_NEG ? -1
                          : input < 2              ? power_factor(fusing, reader, 1 - input)
                                                   : 0;
    *negated ^= factor == -1;
    return fabs(factor) == 1;
}

/* Counts one read of a product, unless that hands it on. */
static bool count_use(Fusing *fusing, Product *product, unsigned reader, int input, bool *negated) {
    Step *step = code_step(fusing->code, reader);
    const Step *own = product->step;
    if (hands_on(fusing, own, step, input, negated))
        return true;
    const bool alike = step->kind == STEP_COMPUTE && step->type == own->type &&
                       !((step->mode ^ own->mode) & MODE_FTZ);
    if (alike && is_sum(step) && fusing->terms[reader][1 - input].product != product) {
        fusing->terms[reader][input] = (Term){product, *negated};
        product->sums++;
        return false;
    }
    product->others++;
    product->passed += step->kind == STEP_STORE && step->passes;
    if (alike && own->type == PTX_F32 && !*negated && input < 2 &&
        power_factor(fusing, step, 1 - input) > 0)
        product->scaling = step;
    return false;
}

/* Follows a product with a constant factor through all of the routine. A register that is also
 * written elsewhere merges it with other values. */
static void find_all_uses(Fusing *fusing, Product *product) {
    Holder holders[HOLDER_LIMIT] = {{product->step->output.index, false}};
    unsigned count = 1;
    for (unsigned h = 0; h < count; h++)
        for (unsigned at = 0; at < fusing->code->steps->len; at++)
            for (int i = 0; i < STEP_INPUTS; i++) {
                const Step *step = code_step(fusing->code, at);
                Holder fresh = {step->output.index, holders[h].negated};
                if (!value_is_register(step->inputs[i], holders[h].reg) ||
                    !count_use(fusing, product, at, i, &fresh.negated))
                    continue;
                if (count < HOLDER_LIMIT && constants_written_once(fusing->constants, fresh.reg))
                    holders[count++] = fresh;
                else
                    product->escapes = true;
            }
}

/* Follows a product through its basic block, until no register holds it. */
static void find_near_uses(Fusing *fusing, Product *product, unsigned at) {
    Holder holders[HOLDER_LIMIT] = {{product->step->output.index, false}};
    unsigned count = 1;
    for (unsigned next; count && (next = flow_next_in_block(fusing->flow, at)); at = next) {
        const Step *step = code_step(fusing->code, next);
        if (step->kind == STEP_CALL || (step->role == ROLE_DIVIDE && !(step->mode & MODE_FOLDED)))
            break;
        Holder fresh = {step->output.index, false};
        bool holds = false;
        unsigned kept = 0;
        for (unsigned h = 0; h < count; h++) {
            const Holder holder = holders[h];
            for (int i = 0; i < STEP_INPUTS; i++)
                if (value_is_register(step->inputs[i], holder.reg)) {
                    fresh.negated = holder.negated;
                    holds = count_use(fusing, product, next, i, &fresh.negated);
                }
            if (!value_is_register(step->output, holder.reg) &&
                flow_live_after(fusing->flow, next, holder.reg))
                holders[kept++] = holder;
        }
        count = kept;
        if (holds && count < HOLDER_LIMIT)
            holders[count++] = fresh;
        else if (holds)
            product->others++;
    }
    for (unsigned h = 0; h < count; h++)
        product->escapes |= flow_live_after(fusing->flow, at, holders[h].reg);
}

static void find_uses(Fusing *fusing, unsigned at) {
    Product *product = &fusing->products[at];
    const Step *step = product->step = code_step(fusing->code, at);
    if (constants_written_once(fusing->constants, step->output.index) &&
        (constants_in_place(fusing->constants, step->inputs[0]) ||
         constants_in_place(fusing->constants, step->inputs[1])))
        find_all_uses(fusing, product);
    else
        find_near_uses(fusing, product, at);
}

/* a * b + b * a is taken for twice one product, which is then rounded. */
static void part_doubled(Fusing *fusing, unsigned at) {
    const Term *terms = fusing->terms[at];
    if (code_step(fusing->code, at)->role != ROLE_ADD || !terms[0].product || !terms[1].product ||
        terms[0].negated != terms[1].negated)
        return;
    const Step *first = terms[0].product->step;
    const Step *second = terms[1].product->step;
    for (int i = 0; i < 2; i++)
        if (same_factor(fusing, first, 0, second, i) && same_factor(fusing, first, 1, second, !i))
            terms[0].product->added_whole = terms[1].product->added_whole = true;
}

/* A fused 2a - a is taken for a, though the two differ where a is zero or infinite. */
static void cancel_doubled(const Fusing *fusing, Step *fma) {
    const bool same_sign = !(fma->mode & MODE_NEGATE_PRODUCT) == !(fma->mode & MODE_NEGATE_ADDEND);
    for (int i = 0; i < 2; i++) {
        if (constants_power(fusing->constants, fma->inputs[i]) != (same_sign ? -2 : 2) ||
            !same_factor(fusing, fma, !i, fma, 2))
            continue;
        fma->kind = fma->mode & MODE_NEGATE_ADDEND ? STEP_MOVE : STEP_COMPUTE;
        fma->function = "neg";
        fma->inputs[0] = fma->inputs[2];
        fma->inputs[1].kind = fma->inputs[2].kind = VALUE_NONE;
        return;
    }
}

static bool can_fuse(const Product *product, unsigned most_sums) {
    return product && !product->others && !product->escapes && !product->added_whole &&
           product->sums <= most_sums;
}

/* Of two products, a sum takes the one that fewer sums share, or else the first. */
static void fuse_sums(Fusing *fusing, unsigned most_sums) {
    for (unsigned at = 0; at < fusing->code->steps->len; at++) {
        Step *sum = code_step(fusing->code, at);
        const Term *terms = fusing->terms[at];
        const bool first = can_fuse(terms[0].product, most_sums);
        const bool second = can_fuse(terms[1].product, most_sums);
        if (!is_sum(sum) || !(first || second))
            continue;
        const int side = !first || (second && terms[1].product->sums < terms[0].product->sums);
        const bool subtracts = sum->role == ROLE_SUB;
        if (terms[!side].product)
            terms[!side].product->added_whole = true;
        sum->mode |= (terms[side].negated != (subtracts && side) ? MODE_NEGATE_PRODUCT : 0) |
                     (subtracts && !side ? MODE_NEGATE_ADDEND : 0);
        sum->inputs[2] = sum->inputs[!side];
        sum->inputs[0] = terms[side].product->step->inputs[0];
        sum->inputs[1] = terms[side].product->step->inputs[1];
        sum->function = "fma";
        sum->role = ROLE_NONE;
        cancel_doubled(fusing, sum);
    }
}

/* (a * b) * 2 is rounded once, which shows where a * b alone is subnormal or too large. */
static void fuse_scaling(Fusing *fusing, const Product *product) {
    Step *scaling = product->scaling;
    if (!scaling || product->others > 1 || product->sums || product->escapes ||
        product->step->role != ROLE_MUL)
        return;
    scaling->inputs[2] = scaling->inputs[power_factor(fusing, scaling, 1) > 0];
    scaling->inputs[0] = product->step->inputs[0];
    scaling->inputs[1] = product->step->inputs[1];
    scaling->function = "mul_scaled";
    scaling->role = ROLE_NONE;
}

static bool is_summed(const Code *code, unsigned reg) {
    for (unsigned at = 0; at < code->steps->len; at++) {
        const Step *step = code_step(code, at);
        if (is_sum(step) &&
            (value_is_register(step->inputs[0], reg) || value_is_register(step->inputs[1], reg)))
            return true;
    }
    return false;
}

static bool has_settled_branch(const Fusing *fusing) {
    for (unsigned at = 0; at < fusing->code->steps->len; at++) {
        const Step *step = code_step(fusing->code, at);
        if (step->kind == STEP_BRANCH && constants_in_place(fusing->constants, step->inputs[0]))
            return true;
    }
    return false;
}

/* ptxas may expand a call, drop a branch or unroll a loop, and so bring a product and a sum into
 * one block. */
static void add_caveat(Fusing *fusing, unsigned at) {
    const Product *product = &fusing->products[at];
    if (product->passed && product->passed == product->others && !product->escapes)
        fusing->code->caveat = "A product passes into or out of a function that is not inlined, "
                               "and ptxas may or may not fuse it with a sum there.";
    if (!product->escapes || product->others)
        return;
    if (has_settled_branch(fusing))
        fusing->code->caveat = "A product crosses a branch that always goes one way, and ptxas may "
                               "or may not fuse it with a sum beyond.";
    if (flow_in_loop(fusing->flow, at) && is_summed(fusing->code, product->step->output.index))
        fusing->code->caveat = "A product in a loop is added in another pass or after it, and "
                               "ptxas may or may not fuse the two.";
}

static bool has_option(const char *options, const char *pattern) {
    g_autofree char *whole = g_strdup_printf("(^| )--?(%s)( |$)", pattern);
    return g_regex_match_simple(whole, options, G_REGEX_RAW, 0);
}

/* Options under which ptxas rewrites nothing, fuses nothing, or does as it does without them. */
#define VERBATIM "g|device-debug|(O|opt-level)[ =]?0|(Ofc|Ofast-compile)[ =]max"
#define UNFUSED "fmad[ =]false"
#define HARMLESS                                                                                   \
    "fmad[ =]true|(O|opt-level)[ =]?3|v|verbose|w|disable-warnings|Werror|warning-as-error|"       \
    "warn-\\S+|lineinfo|generate-line-info|maxrregcount[ "                                         \
    "=]\\d+|dont-merge-basicblocks|return-at-end"

void fuse(Code *code, GStrv ptxas_options) {
    g_autofree char *options = ptxas_options ? g_strjoinv(" ", ptxas_options) : g_strdup("");
    const bool unfused = has_option(options, UNFUSED);
    if (!g_regex_match_simple("^(--?(" VERBATIM "|" UNFUSED "|" HARMLESS ")( |$))*$", options,
                              G_REGEX_RAW, 0) ||
        (unfused && has_option(options, "fmad[ =]true")) ||
        (has_option(options, VERBATIM) && has_option(options, "(O|opt-level)[ =]?3")))
        code->caveat = "The flags give ptxas an option whose effect on fusing is not known here.";
    if (has_option(options, VERBATIM))
        return;
    const unsigned count = code->steps->len;
    g_autoptr(Flow) flow = flow_new(code);
    g_autoptr(Constants) constants = constants_find(code);
    if (unfused)
        return;
    g_autofree Product *products = g_new0(Product, count);
    g_autofree void *terms = g_malloc0_n(count, sizeof(Term[2]));
    Fusing fusing = {code, flow, constants, products, terms};
    for (unsigned at = 0; at < count; at++)
        if (is_product(&fusing, code_step(code, at))) {
            find_uses(&fusing, at);
            add_caveat(&fusing, at);
        }
    for (unsigned at = 0; at < count; at++)
        part_doubled(&fusing, at);
    fuse_sums(&fusing, 1);
    fuse_sums(&fusing, UINT_MAX);
    for (unsigned at = 0; at < count; at++)
        fuse_scaling(&fusing, &products[at]);
}
