/* The variables of a method hold only what sinescope, its host_setup or the method itself puts
 * there. */
#pragma once

#include "harness/compile/nvcc.h"
#include "harness/compile/ptx/module.h"

/* Fails with ERROR_INPUT unless the method's table, if it has one, is an array of its number of
 * floats, and something fills each other variable that it uses. `compilation` gave `ptx`. The keys
 * of `filled` are the names of those that a host_setup has set; where one has not been run, it is
 * NULL. */
bool tables_check(const Method *method, const PtxModule *ptx, const Nvcc *nvcc,
                  const Compilation *compilation, GHashTable *filled, GError **error);

/* The variable that method->table names. */
const PtxVariable *table_variable(const Method *method, const PtxModule *ptx, GError **error);

/* The method->table_size floats that go into it. */
GBytes *table_entries(const Method *method);
