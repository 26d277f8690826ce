/* The inputs and outputs of another program, as rows that can be read any number of times. Arrays
 * in files are read where they lie; text and pipes are first copied to a temporary file. */
#pragma once

#include "harness/device/program.h"
#include "harness/jobs/check/printed.h"

enum { COLUMN_X, COLUMN_Y, COLUMN_COUNT };

/* Where the values of one column lie. */
typedef struct {
    int file;                /* owned, but the columns may share one; -1 until it is opened */
    uint64_t offset, stride; /* in bytes */
    int width;               /* of a value, in bits */
    const Type *stored;      /* NULL for integers */
    bool is_signed;          /* of integers */
    bool big_endian;
} Column;

typedef struct {
    char *name;
    const Type *type;
    const char *type_source; /* "given", "dtype", "bit patterns", "digits" or "assumed" */
    uint64_t rows;
    Column columns[COLUMN_COUNT];
    Printed printed[COLUMN_COUNT];
    uint64_t rounded[COLUMN_COUNT]; /* numbers in text that were no values of the type */
    Target labelled;  /* the function and the unit that the labels name; each may be NULL */
    bool doubtful;    /* a line that was skipped may be a row */
    bool elided;      /* the text has "..." in place of some rows */
    GPtrArray *notes; /* sentences on how the file was understood */
} Dump;

typedef struct {
    const Type *type;    /* NULL: what the data settles, or else binary32 */
    const char *columns; /* "INPUT,OUTPUT", each a name or a number from 1; may be NULL */
} DumpOptions;

/* Opens one file that has both columns, or if `second` is not NULL, a file for each. "-" is
 * standard input. A dump has at least one row. */
Dump *dump_open(const char *first, const char *second, const DumpOptions *options, GError **error);
void dump_free(Dump *dump);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dump, dump_free)

void dump_note(Dump *dump, const char *format, ...) G_GNUC_PRINTF(2, 3);

typedef struct {
    uint64_t x, y;
} Row;

uint64_t dump_parts(const Dump *dump);

/* Reads one of the parts, as bit patterns of the dump's type. Stored values that the type does not
 * hold are counted into `rounded`, unless that is NULL. May be called from several threads. */
Rows *dump_read(const Dump *dump, uint64_t part, uint64_t *rounded, GError **error);

/* The nearest value of the format, ties to even. Reading cannot afford MPFR for every value. */
uint64_t dump_round(Format format, double value);
