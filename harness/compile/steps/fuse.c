#include "harness/compile/steps/fuse.h"

#include "harness/compile/steps/flow.h"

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
    unsigned scaling; /* of those, the step of a multiplication by a small power of two, or 0 */
    bool escapes;     /* it may be read after its basic block */
    bool fused;       /* some sum has taken it */
    bool added_whole; /* it is the addend where another product was fused */
} Product;

/* A register that holds a product. */
typedef struct {
    unsigned reg;
    bool negated;
} Holder;

enum { HOLDER_LIMIT = 16 };

typedef struct {
    const Code *code;
    const Flow *flow;
    const Constants *constants;
    Product *products; /* for each step */
    Term (*terms)[2];  /* for each step */
    Fusion *fusions;   /* for each step */
} Fusing;

/* Predicated arithmetic is taken to be rounded. */
static bool may_fuse(const Step *step) {
    return step->fusable && step->instruction->guard < 0;
}

static bool is_sum(const Step *step) {
    return may_fuse(step) && (step->role == ROLE_ADD || step->role == ROLE_SUB);
}

/* For a multiplication by a small power of two, that factor; else 0. */
static double power_factor(const Constants *constants, const Step *step, int input) {
    if (step->role != ROLE_MUL || step->mode & (MODE_DIRECTED | MODE_SATURATE))
        return 0;
    return constants_power(constants, step->inputs[input]);
}

bool step_is_product(const Constants *constants, const Step *step) {
    return step->role == ROLE_MUL && may_fuse(step) &&
           !(step->mode & (MODE_SATURATE | MODE_FOLDED)) &&
           fabs(power_factor(constants, step, 0)) != 1 &&
           fabs(power_factor(constants, step, 1)) != 1;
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
                          : input < 2 ? power_factor(fusing->constants, reader, 1 - input)
                                      : 0;
    *negated ^= factor == -1;
    return fabs(factor) == 1;
}

/* Counts one read of a product, unless that hands it on. */
static bool count_use(Fusing *fusing, Product *product, unsigned reader, int input, bool *negated) {
    const Step *step = code_step(fusing->code, reader);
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
    if (alike && own->type == PTX_F32 && !*negated && input < 2 &&
        power_factor(fusing->constants, step, 1 - input) > 0)
        product->scaling = reader;
    return false;
}

/* Follows a product through all of the routine. A register that is also written elsewhere merges it
 * with other values. */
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

/* Rounds a product that would be fused; or else fuses it with every sum that reads it. */
static void make_exception(Fusing *fusing, Product *product) {
    if (!product->others && !product->escapes) {
        product->escapes = true;
        return;
    }
    product->sums = 0;
    if (constants_written_once(fusing->constants, product->step->output.index))
        find_all_uses(fusing, product);
    product->others = 0;
    product->escapes = false;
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

/* Whether it is 2a - a or a - 2a. That differs from ±a where a is zero or infinite. */
static bool cancels(const Fusing *fusing, const Step *sum, const Fusion *fusion) {
    const bool same_sign =
        !(fusion->negations & MODE_NEGATE_PRODUCT) == !(fusion->negations & MODE_NEGATE_ADDEND);
    for (int i = 0; i < 2; i++)
        if (constants_power(fusing->constants, fusion->product->inputs[i]) ==
                (same_sign ? -2 : 2) &&
            same_factor(fusing, fusion->product, !i, sum, fusion->other))
            return true;
    return false;
}

static bool can_fuse(const Product *product, unsigned most_sums) {
    return product && !product->others && !product->escapes && !product->added_whole &&
           product->sums <= most_sums;
}

/* Of two products, a sum takes the one that fewer sums share, or else the first. */
static void fuse_sums(Fusing *fusing, unsigned most_sums) {
    for (unsigned at = 0; at < fusing->code->steps->len; at++) {
        Fusion *fusion = &fusing->fusions[at];
        const Step *sum = code_step(fusing->code, at);
        const Term *terms = fusing->terms[at];
        const bool first = can_fuse(terms[0].product, most_sums);
        const bool second = can_fuse(terms[1].product, most_sums);
        if (fusion->kind || !(first || second))
            continue;
        const int side = !first || (second && terms[1].product->sums < terms[0].product->sums);
        const bool subtracts = sum->role == ROLE_SUB;
        terms[side].product->fused = true;
        if (terms[!side].product)
            terms[!side].product->added_whole = true;
        *fusion = (Fusion){FUSION_FMA, terms[side].product->step, !side,
                           (terms[side].negated != (subtracts && side) ? MODE_NEGATE_PRODUCT : 0) |
                               (subtracts && !side ? MODE_NEGATE_ADDEND : 0)};
        if (cancels(fusing, sum, fusion))
            fusion->kind = FUSION_CANCELLED;
    }
}

/* Rounding once shows where a * b alone is subnormal or too large. */
static void fuse_scaling(Fusing *fusing, const Product *product) {
    if (!product->scaling || product->others > 1 || product->sums || product->escapes ||
        fusing->fusions[product - fusing->products].kind ||
        fusing->products[product->scaling].fused)
        return;
    const Step *scaling = code_step(fusing->code, product->scaling);
    fusing->fusions[product->scaling] =
        (Fusion){FUSION_SCALED, product->step, power_factor(fusing->constants, scaling, 1) > 0, 0};
}

Fusion *fusions_predict(const Code *code, const Constants *constants,
                        const PtxInstruction *exception) {
    const unsigned count = code->steps->len;
    g_autoptr(Flow) flow = flow_new(code);
    g_autofree Product *products = g_new0(Product, count);
    g_autofree void *terms = g_malloc0_n(count, sizeof(Term[2]));
    Fusing fusing = {code, flow, constants, products, terms, g_new0(Fusion, count)};
    for (unsigned at = 0; at < count; at++)
        if (step_is_product(constants, code_step(code, at)))
            find_uses(&fusing, at);
    for (unsigned at = 0; at < count; at++)
        if (products[at].step && products[at].step->instruction == exception)
            make_exception(&fusing, &products[at]);
    for (unsigned at = 0; at < count; at++)
        part_doubled(&fusing, at);
    fuse_sums(&fusing, 1);
    fuse_sums(&fusing, UINT_MAX);
    for (unsigned at = 0; at < count; at++)
        fuse_scaling(&fusing, &products[at]);
    return fusing.fusions;
}

void fusion_apply(Step *step, const Fusion *fusion) {
    const Value other = step->inputs[fusion->other];
    step->role = ROLE_NONE;
    if (fusion->kind == FUSION_CANCELLED) {
        step->kind = fusion->negations & MODE_NEGATE_ADDEND ? STEP_MOVE : STEP_COMPUTE;
        step->function = "neg";
        step->inputs[0] = other;
        step->inputs[1].kind = VALUE_NONE;
        return;
    }
    step->function = fusion->kind == FUSION_FMA ? "fma" : "mul_scaled";
    step->mode |= fusion->negations;
    step->inputs[0] = fusion->product->inputs[0];
    step->inputs[1] = fusion->product->inputs[1];
    step->inputs[2] = other;
}

void fusions_apply(Code *code, const Fusion *fusions) {
    for (unsigned at = 0; at < code->steps->len; at++)
        if (fusions[at].kind)
            fusion_apply(code_step(code, at), &fusions[at]);
}
