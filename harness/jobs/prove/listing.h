/* Lists the inputs of a box, which may be a few among 2^62. */
#pragma once

#include "harness/jobs/prove/box.h"

typedef struct Lister Lister;

/* It borrows the domain. */
Lister *lister_new(const Domain *domain);
void lister_free(Lister *lister);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lister, lister_free)

/* Sets `inputs`, an array of uint64_t, to all those of the box, and perhaps a few at its very edge.
 * If that would be more than `limit`, it gives false, with a few of them. */
bool box_list(Lister *lister, const Box *box, size_t limit, GArray *inputs);
