/* What the host scores at a time: a run of a tile's points that stays in the first-level cache. */
#pragma once

#include "reference/figures.h"

enum { STRETCH_POINTS = 256, CACHE_LINE = 64 };

typedef struct {
    const uint64_t *xs, *ys;   /* xs ascend in magnitude, within one binade */
    const uint64_t *mirror_ys; /* the results for -xs[i] in a mirrored tile; else NULL */
    size_t count;              /* from 1 to STRETCH_POINTS */
} Stretch;

/* An array with a place for each point, aligned for any vector. */
#define POINT_ARRAY(type, name) _Alignas(CACHE_LINE) type name[STRETCH_POINTS]

/* The scores of one sign's results, member by member, as vector code writes them. */
typedef struct {
    POINT_ARRAY(double, error);
    POINT_ARRAY(double, ulps);
    POINT_ARRAY(double, size);
    Figures figures; /* only the counts and the distance */
} StretchScores;
