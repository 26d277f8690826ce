#include "harness/device/cpu/translate/blocks.h"

static bool ends_block(const Step *step) {
    return step->kind == STEP_BRANCH || step->kind == STEP_BARRIER || !step_falls_through(step);
}

/* Gives the block that starts at each step where one does. Its successors are still steps. */
static Block *cut_blocks(const Code *code) {
    const unsigned count = code->steps->len;
    g_autofree bool *starts = g_new0(bool, count + 1);
    for (unsigned at = 0; at < count; at++) {
        const Step *step = code_step(code, at);
        starts[at + 1] |= ends_block(step);
        if (step->kind == STEP_BRANCH)
            starts[step->target] = true;
    }
    Block *blocks = g_new0(Block, count);
    for (unsigned at = 0, first = 0; at < count; at++) {
        if (!starts[at + 1])
            continue;
        const Step *step = code_step(code, at);
        blocks[first] = (Block){first, at, step_falls_through(step) ? at + 1 : NO_BLOCK,
                                .target = step->kind == STEP_BRANCH ? step->target : NO_BLOCK};
        first = at + 1;
    }
    return blocks;
}

/* Reverse postorder. The later successor is searched first, which keeps the code's own order
 * wherever that will do. */
static void order_blocks(Blocks *blocks) {
    const unsigned steps = blocks->code->steps->len;
    g_autofree Block *cut = cut_blocks(blocks->code);
    g_autofree bool *seen = g_new0(bool, NO_BLOCK + 1);
    g_autofree unsigned *finished = g_new0(unsigned, steps);
    g_autofree unsigned *stack = g_new0(unsigned, steps);
    seen[0] = seen[NO_BLOCK] = true;
    for (unsigned depth = 1; depth;) {
        const Block *block = &cut[stack[depth - 1]];
        const unsigned later = MAX(block->next, block->target);
        const unsigned next = seen[later] ? MIN(block->next, block->target) : later;
        if (seen[next])
            finished[stack[--depth]] = ++blocks->count;
        else
            seen[stack[depth++] = next] = true;
    }
    blocks->list = g_new0(Block, blocks->count);
    for (unsigned at = 0; at < steps; at++) {
        if (!finished[at])
            continue;
        Block block = cut[at];
        block.next = block.next == NO_BLOCK ? NO_BLOCK : blocks->count - finished[block.next];
        block.target = block.target == NO_BLOCK ? NO_BLOCK : blocks->count - finished[block.target];
        block.waits_from = NO_BLOCK;
        blocks->list[blocks->count - finished[at]] = block;
    }
}

bool blocks_varies(const Blocks *blocks, Value value) {
    if (value.kind == VALUE_SPECIAL)
        return value.index < SPECIALS_BY_LANE;
    return value.kind == VALUE_REGISTER && blocks->varying[value.index];
}

/* Whether lanes may wait at one block while another runs. */
static bool may_wait(const Blocks *blocks, unsigned at, unsigned running) {
    return blocks->ragged || (blocks->list[at].waits_from <= running && running < at);
}

bool blocks_must_keep(const Blocks *blocks, unsigned block, unsigned reg) {
    for (unsigned at = 0; blocks->list[block].diverged && at < blocks->count; at++)
        if (may_wait(blocks, at, block) &&
            flow_live_before(blocks->flow, blocks->list[at].first, reg))
            return true;
    return false;
}

bool blocks_loads_once(const Blocks *blocks, const Step *step) {
    return step->kind == STEP_LOAD && step->object && !blocks_varies(blocks, step->inputs[0]) &&
           object_at(blocks->objects, step->object)->storage != STORAGE_THREAD;
}

/* Each of these gives whether it learnt something. */
static bool wait_from(Blocks *blocks, unsigned at, unsigned running) {
    if (at == NO_BLOCK || running >= at || running >= blocks->list[at].waits_from)
        return false;
    blocks->list[at].waits_from = running;
    return true;
}

/* Lanes that leave a block wait for those that went the other way, and for any that wait at an
 * earlier block. Those that were waiting go on doing so if the warp loops back. */
static bool follow_lanes(Blocks *blocks, unsigned number) {
    Block *block = &blocks->list[number];
    const Step *last = code_step(blocks->code, block->last);
    const unsigned earliest = MIN(block->next, block->target);
    bool news = false;
    unsigned rival = NO_BLOCK;
    for (unsigned at = blocks->count; at-- > 0;) {
        if (!may_wait(blocks, at, number))
            continue;
        rival = at;
        news |= wait_from(blocks, at, earliest);
    }
    block->diverged = rival != NO_BLOCK;
    if (last->kind == STEP_BARRIER && block->diverged && !blocks->ragged)
        news = blocks->ragged = true;
    if (last->kind == STEP_BRANCH && blocks_varies(blocks, last->inputs[0]))
        rival = MIN(rival, earliest);
    news |= wait_from(blocks, block->next, rival);
    news |= wait_from(blocks, block->target, rival);
    return news;
}

static bool find_varying(Blocks *blocks, unsigned number) {
    bool news = false;
    for (unsigned at = blocks->list[number].first; at <= blocks->list[number].last; at++) {
        const Step *step = code_step(blocks->code, at);
        if (step->output.kind != VALUE_REGISTER || blocks->varying[step->output.index])
            continue;
        bool varies = step_access_width(step) && !blocks_loads_once(blocks, step);
        for (int i = 0; i < STEP_INPUTS; i++)
            varies |= blocks_varies(blocks, step->inputs[i]);
        if (varies || blocks_must_keep(blocks, number, step->output.index))
            news = blocks->varying[step->output.index] = true;
    }
    return news;
}

Blocks *blocks_new(const Code *code, const GArray *objects) {
    Blocks *blocks = g_new(Blocks, 1);
    *blocks =
        (Blocks){code, objects, flow_new(code), .varying = g_new0(bool, code->registers->len)};
    order_blocks(blocks);
    for (bool news = true; news;) {
        news = false;
        for (unsigned number = 0; number < blocks->count; number++) {
            news |= follow_lanes(blocks, number);
            news |= find_varying(blocks, number);
        }
    }
    return blocks;
}

void blocks_free(Blocks *blocks) {
    flow_free(blocks->flow);
    g_free(blocks->list);
    g_free(blocks->varying);
    g_free(blocks);
}
