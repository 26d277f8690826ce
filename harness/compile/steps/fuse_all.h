/* The opposite of rounding every product, for code whose fusions are in doubt. */
#pragma once

#include "harness/compile/steps/constants.h"

/* Fuses each product that PTX allows to be fused with every such sum that it reaches, through moves
 * and negations and along any path, as it would be once ptxas has unrolled a loop. Of two products
 * a sum takes the second, since the rules mostly take the first. */
void fuse_all(Code *code, const Constants *constants);
