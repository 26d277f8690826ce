/* Host code never runs, so the variables of a method hold only what sinescope or the method itself
 * puts there. */
#pragma once

#include "harness/compile/nvcc.h"
#include "harness/compile/ptx/module.h"

/* Fails with ERROR_INPUT unless the method's table, if it has one, is an array of its number of
 * floats, and something fills each other variable that it uses. `compilation` gave `ptx`. */
bool tables_check(const Method *method, const PtxModule *ptx, const Nvcc *nvcc,
                  const Compilation *compilation, GError **error);

/* The variable that method->table names. */
const PtxVariable *table_variable(const Method *method, const PtxModule *ptx, GError **error);

/* The method->table_size floats that go into it. */
GBytes *table_entries(const Method *method);
