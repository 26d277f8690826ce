/* Diagnoses that come from fitting a model to the rows. */
#pragma once

#include "harness/jobs/check/assess.h"
#include "harness/support/json.h"

enum { FEWEST_ROWS = 3 }; /* that a diagnosis may rest on */

typedef struct {
    const Assessment *assessment;
    Target target;
    Format format, input;
    GArray *points;      /* the sample's with a finite output, and their slack, in order of |x| */
    const Type *outputs; /* the narrowest type that holds them all */
    json_t *list;
} Case;

/* Appends a diagnosis, and takes the object of its `figures`. */
void case_state(const Case *c, const char *kind, json_t *figures, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* A point with its slack, which allows for a function that is good to 2 ULP. One of 16 bits is
 * computed in more, and only rounded. */
Point case_point(const Case *c, Point point);

/* Each states a cause, and tells whether it found one: that the rows were to be read in another
 * way; or a rounded angle, a wrong constant or a table. */
bool causes_find_reading(const Case *c);
bool causes_find_model(const Case *c);

/* States whatever would give the worst row's output. */
void causes_find_possible(const Case *c);
