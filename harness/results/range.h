/* A closed interval of the finite values of one type. */
#pragma once

#include "harness/support/error.h"
#include "reference/target.h"

/* The first and last value, as bit patterns. -0 comes before +0. */
typedef struct {
    uint64_t lo, hi;
} Range;

/* A run of magnitudes. */
typedef struct {
    uint64_t first, count;
} Span;

/* Reads "all" or "A:B". Fails for a reversed range, and for one with no value of the type. */
bool range_parse(const char *text, const Type *type, Range *range, GError **error);

/* The part of a span that lies in [first, end). */
Span span_overlap(Span span, uint64_t first, uint64_t end);

/* A value's place in the order in which -0 comes just before +0. */
int64_t range_place(Format format, uint64_t bits);

bool range_equal(Range a, Range b);

Range range_all(Format format);

bool range_is_all(Format format, Range range);

/* One period around zero: half a turn each way. */
Range range_period(Target target);

/* The magnitudes of the range's negative or positive values. */
Span range_side(Format format, Range range, bool negative);

uint64_t range_count(Format format, Range range);
bool range_contains(Format format, Range range, uint64_t x);

/* Text that range_parse reads back as this range: "all", or the ends as integers or hex floats. */
char *range_text(Format format, Range range);
