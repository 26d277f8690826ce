/* Tables that compare methods. */
#pragma once

#include "reports/cells.h"

/* Three tables that share their head and their rows. */
typedef struct {
    const Dataset *dataset;
    const char *remark; /* how to read it: text that is safe in any markup */
    TableRow *heads;
    Table *all;       /* every row, in the order of adding */
    Table *featured;  /* those that are shown at once */
    Table *by_family; /* every row, under its family's heading */
} Grid;

/* The remark is reports/page/remarks/NAME.txt, and `heads` is as for table_headed. */
Grid *grid_new(const Dataset *dataset, const char *name, const char *heads);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

/* Adds a row with its name. `entry` is NULL where the row is of nothing that was swept. */
TableRow *grid_add(Grid *grid, const char *name, const char *family, const Entry *entry,
                   bool featured);

/* Adds a row for the entry. */
TableRow *grid_add_entry(Grid *grid, const Entry *entry, bool featured);

/* Adds to the note beside the row's name. */
void row_note(TableRow *row, const char *note);

/* The rows to show at once: the featured ones, or all if there are none. */
const Table *grid_shown(const Grid *grid);

/* A grid has no rows where the dataset lacks its data. */
Grid *grid_budgets(const Dataset *dataset);
Grid *grid_table_sizes(const Dataset *dataset);
Grid *grid_fast_math(const Dataset *dataset);
Grid *grid_documented(const Dataset *dataset);
Grid *grid_front(const Dataset *dataset);
Grid *grid_rates(const Dataset *dataset, Bottleneck bound);
