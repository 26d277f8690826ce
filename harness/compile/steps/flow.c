#include "harness/compile/steps/flow.h"

struct Flow {
    const Code *code;
    GSList **before; /* for each step, those that can be reached and lead to it */
    uint64_t *live;  /* a row of bits for each register, one for each step */
    size_t row_words;
};

static unsigned successors(const Code *code, unsigned step, unsigned next[2]) {
    unsigned count = 0;
    if (step_falls_through(code_step(code, step)))
        next[count++] = step + 1;
    if (code_step(code, step)->kind == STEP_BRANCH)
        next[count++] = code_step(code, step)->target;
    return count;
}

static void link_steps(Flow *flow, unsigned *stack) {
    size_t depth = 0;
    stack[depth++] = 0;
    while (depth) {
        const unsigned step = stack[--depth];
        unsigned next[2];
        for (unsigned i = successors(flow->code, step, next); i-- > 0;) {
            if (next[i] && !flow->before[next[i]])
                stack[depth++] = next[i];
            flow->before[next[i]] = g_slist_prepend(flow->before[next[i]], GUINT_TO_POINTER(step));
        }
    }
}

bool flow_live_before(const Flow *flow, unsigned step, unsigned reg) {
    return flow->live[reg * flow->row_words + step / 64] >> step % 64 & 1;
}

/* Gives whether that is news. */
static bool make_live(Flow *flow, unsigned step, unsigned reg) {
    const bool known = flow_live_before(flow, step, reg);
    flow->live[reg * flow->row_words + step / 64] |= UINT64_C(1) << step % 64;
    return !known;
}

/* Walks back from a read to the steps that write the register. */
static void spread(Flow *flow, unsigned reader, unsigned reg, unsigned *stack) {
    size_t depth = 0;
    if (make_live(flow, reader, reg))
        stack[depth++] = reader;
    while (depth)
        for (const GSList *link = flow->before[stack[--depth]]; link; link = link->next) {
            const unsigned step = GPOINTER_TO_UINT(link->data);
            if (!value_is_register(code_step(flow->code, step)->output, reg) &&
                make_live(flow, step, reg))
                stack[depth++] = step;
        }
}

Flow *flow_new(const Code *code) {
    const unsigned count = code->steps->len;
    const size_t row_words = count / 64 + 1;
    Flow *flow = g_new(Flow, 1);
    *flow = (Flow){code, g_new0(GSList *, count + 1),
                   g_new0(uint64_t, row_words * code->registers->len), row_words};
    g_autofree unsigned *stack = g_new(unsigned, count + 1);
    link_steps(flow, stack);
    for (unsigned step = 0; step < count; step++)
        for (int i = 0; i < STEP_INPUTS; i++)
            if (code_step(code, step)->inputs[i].kind == VALUE_REGISTER)
                spread(flow, step, code_step(code, step)->inputs[i].index, stack);
    return flow;
}

void flow_free(Flow *flow) {
    for (unsigned step = 0; step < flow->code->steps->len; step++)
        g_slist_free(flow->before[step]);
    g_free(flow->before);
    g_free(flow->live);
    g_free(flow);
}

bool flow_live_after(const Flow *flow, unsigned step, unsigned reg) {
    unsigned next[2];
    bool live = false;
    for (unsigned i = successors(flow->code, step, next); i-- > 0;)
        live |= flow_live_before(flow, next[i], reg);
    return live;
}

unsigned flow_next_in_block(const Flow *flow, unsigned step) {
    unsigned next[2];
    if (successors(flow->code, step, next) != 1)
        return 0;
    const GSList *before = flow->before[next[0]];
    return before && !before->next && GPOINTER_TO_UINT(before->data) == step ? next[0] : 0;
}
