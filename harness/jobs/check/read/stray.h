/* Lines of a text that are not read as rows. One rule holds for them: a line is passed over only if
 * it cannot be a row, nor what is left of one. */
#pragma once

#include "harness/jobs/check/read/layout.h"

typedef enum {
    STRAY_HEADING, /* a header, a rule or an empty line, which may stand anywhere */
    STRAY_TEXT,    /* a title or a summary */
    STRAY_PERHAPS, /* it is not in the rows' form, but may hold a result */
    STRAY_DAMAGED, /* it is in their form, in part */
} Stray;

Stray stray_judge(const Layout *layout, Slice line, bool fixed_point);
