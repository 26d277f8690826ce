/* How control and values flow between the steps of a routine. */
#pragma once

#include "harness/compile/steps/code.h"

typedef struct Flow Flow;

/* It describes the code as it is now, and borrows it. */
Flow *flow_new(const Code *code);
void flow_free(Flow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flow, flow_free)

/* Whether the value that a register has just before or after a step may still be read. */
bool flow_live_before(const Flow *flow, unsigned step, unsigned reg);
bool flow_live_after(const Flow *flow, unsigned step, unsigned reg);

/* The step that always follows this one and follows no other; 0 where a basic block ends. */
unsigned flow_next_in_block(const Flow *flow, unsigned step);
