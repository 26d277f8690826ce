/* What a method is meant to compute: a function of an angle in some unit, in some type. */
#pragma once

#include "reference/bits.h"

typedef struct {
    const char *name;      /* "f32" */
    const char *title;     /* "float32" */
    const char *cuda_name; /* "float" */
    Format format;
} Type;

typedef struct {
    const char *name;           /* "deg" */
    const char *title;          /* "degrees" */
    unsigned long period;       /* one turn in a named unit; 0 stands for 2 pi */
    double turn;                /* the same in any unit, rounded */
    const struct Period *other; /* NULL for a named unit: see exact.h */
} Unit;

typedef struct {
    const char *name; /* "sin" */
    bool odd;         /* f(-x) = -f(x); otherwise f(-x) = f(x) */
} Function;

typedef struct {
    const Function *fn;
    const Type *input; /* of x */
    const Type *type;  /* of the result */
    const Unit *unit;
} Target;

enum { TYPE_F32, TYPE_F64, TYPE_F16, TYPE_BF16, TYPE_COUNT };
enum { INTEGER_COUNT = 5 };
enum { UNIT_RAD, UNIT_DEG, UNIT_HALFTURN, UNIT_TURN, UNIT_COUNT };
enum { FN_SIN, FN_COS, FN_COUNT };

extern const Type TYPES[TYPE_COUNT];
extern const Type INTEGERS[INTEGER_COUNT]; /* for inputs only */
extern const Unit UNITS[UNIT_COUNT];
extern const Function FUNCTIONS[FN_COUNT];

/* A target whose inputs have the type of its results. */
Target target_of(const Function *fn, const Type *type, const Unit *unit);

/* Each gives NULL for an unknown name. */
const Type *type_named(const char *name);
const Type *input_named(const char *name); /* a type or an integer */
const Unit *unit_named(const char *name);
const Function *function_named(const char *name);

/* One turn in the unit, rounded to double. */
double unit_turn(const Unit *unit);

bool target_equal(Target a, Target b);

/* Whether it has one type and a named unit. */
bool target_is_plain(Target target);

/* What to XOR into the result for x to get the result for -x. */
uint64_t target_mirror(Target target);

/* The same to get the result for |x| from that for x. */
uint64_t target_flip(Target target, uint64_t x);

/* The distance from a finite value to the next one away from zero. */
long double bits_spacing(Format format, uint64_t bits);

/* Binades are numbered from 0, which holds zero and the smallest subnormal. Binade b holds the
 * magnitudes from 2^(format_etiny + b) up to twice that; subnormal binades count one by one. */
int binade_count(Format format);
int binade_of(Format format, uint64_t bits);

/* The first magnitude of a binade. One past the last binade gives infinity. */
uint64_t binade_start(Format format, int binade);
