/* A method's speed on the recording's card, estimated from its instructions. It needs no GPU. */
#pragma once

#include "harness/compile/ptx/module.h"
#include "harness/device/device.h"
#include "harness/results/results.h"
#include "harness/support/parallel.h"

/* The recorded rate of a catalogue method or comparison in the register loop, or 0. */
double recorded_rate(const Results *recorded, const char *name, Pattern pattern);

/* The rate of a function each of whose instructions runs once, with so many more branches that
 * are not taken. */
double estimate_straight(const Results *recorded, const PtxFunction *function, unsigned branches,
                         Pattern pattern);

/* The rates of any expression in the register loop. The CPU backend runs it on each pattern's
 * inputs, to count what its branches and loops do. */
CostRecord *estimate_cost(const Device *device, const Results *recorded, const Method *method,
                          GError **error);

/* Appends such a CostRecord for each of the methods, working on all cores. */
bool estimate_all(const Device *device, const GPtrArray *methods, GPtrArray *costs,
                  Progress progress, GError **error);
