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
    bool counted; /* the values are the numbers of the rows, from 0, and lie nowhere */
} Column;

typedef struct {
    char *name;
    const Type *type;
    const Type *input; /* of x; while the dump is being opened, NULL unless it was given */
    bool input_given;
    double scale;            /* what the stored outputs are divided by; 0 for floats */
    const char *type_source; /* "given", "dtype", "bit patterns", "digits" or "assumed" */
    uint64_t rows;
    uint64_t breadth, step; /* in a table of outputs: its columns, and the bytes between them */
    Column columns[COLUMN_COUNT];
    Printed printed[COLUMN_COUNT];
    uint64_t rounded[COLUMN_COUNT]; /* numbers in text that were no values of the type */
    Target labelled;  /* the function and the unit that the labels name; each may be NULL */
    bool doubtful;    /* a line that was skipped may be a row */
    bool elided;      /* the text has "..." in place of some rows */
    GPtrArray *notes; /* sentences on how the file was understood */
} Dump;

typedef struct {
    const Type *type;    /* NULL: what the data settles, or else float32 */
    const char *columns; /* "INPUT,OUTPUT", each a name or a number from 1; may be NULL */
    const Type *input;   /* NULL: as `type` */
    double scale;        /* of fixed-point outputs, which are read as float64; else 0 */
    uint64_t breadth;    /* above 1, the outputs are a table with this many for each input */
} DumpOptions;

/* One with no rows, and no files yet. */
Dump *dump_new(const char *name);

/* Opens one file that has both columns, or if `second` is not NULL, a file for each. "-" is
 * standard input. A dump has at least one row. */
Dump *dump_open(const char *first, const char *second, const DumpOptions *options, GError **error);
void dump_free(Dump *dump);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dump, dump_free)

/* The dump of one column of a table. It borrows all that it holds. */
Dump dump_column(const Dump *dump, uint64_t column);

/* The type of one side, or NULL while that is not known. */
const Type *dump_type(const Dump *dump, int side);

void dump_note(Dump *dump, const char *format, ...) G_GNUC_PRINTF(2, 3);

typedef struct {
    uint64_t x, y;
} Row;

uint64_t dump_parts(const Dump *dump);

/* Reads one of the parts, as bit patterns of the dump's types. Stored values that the type does not
 * hold are counted into `rounded`, unless that is NULL. May be called from several threads. */
Rows *dump_read(const Dump *dump, uint64_t part, uint64_t *rounded, GError **error);

/* The same for some rows of one side. */
bool dump_read_side(const Dump *dump, int side, uint64_t first, size_t count, uint64_t *values,
                    uint64_t *rounded, GError **error);

/* The nearest value of the format, ties to even. Reading cannot afford MPFR for every value. */
uint64_t dump_round(Format format, double value);
