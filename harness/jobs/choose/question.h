/* What `choose` is asked. */
#pragma once

#include "harness/results/cost_record.h"
#include "harness/sweep/sweep.h"

typedef struct {
    const Method *meant; /* has the target, and the period as it was typed */
    SweepRequest sweep;  /* the range, and the budget as its limits */
    Pattern pattern;     /* whose speed ranks the methods */
    const char *family;  /* the start of a family's name, in either case; NULL for all */
    const Method *own;   /* the user's code, to be ranked with the rest; may be NULL */
} Question;

#define FAMILY_TABLES "Tables"
#define FAMILY_HARDWARE "Hardware intrinsics"
#define FAMILY_POLYNOMIALS "Polynomials"

static inline bool question_admits(const Question *question, const char *family) {
    return !question->family ||
           g_ascii_strncasecmp(family, question->family, strlen(question->family)) == 0;
}
