/* Commands and their options, as tables. Parsing and --help are both made from them. */
#pragma once

#include "harness/support/error.h"

#include <stdint.h>
#include <stdio.h>

/* Exit statuses other than those of ErrorCode. */
enum { STATUS_DONE = 0, STATUS_FAILED = 1 };

typedef struct {
    const char *name; /* without the dashes */
    char letter;      /* the short form, or 0 */
    /* The placeholder for its value; NULL for a switch. A FILE is claimed as an output, and the
     * words of a COMMAND or of FLAGS as inputs: see support/claims.h. */
    const char *value;
    const char *help;
} Option;

/* A list of pointers to options, which ends with NULL. */
#define OPTIONS(...) ((const Option *const[]){__VA_ARGS__, NULL})

/* What was typed after the command's name. */
typedef struct Arguments Arguments;

typedef struct {
    const char *name;
    const char *operands;         /* for the usage line, such as "METHOD X..." */
    const char *summary;          /* one line */
    const char *details;          /* a paragraph, wrapped by hand */
    const char *examples;         /* command lines, each ending in a newline */
    const Option *const *options; /* ends with NULL */
    bool other_formats;           /* -o may get something other than JSON */
    bool pairs;                   /* --fn may be sincos, which counts as sin in a Target */
    /* Gives the exit status. If it sets *error, the error's code is the status instead. */
    int (*run)(const Arguments *arguments, GError **error);
} Command;

/* Every command, in the order of --help. Ends with NULL. */
extern const Command *const COMMANDS[];

/* `argv` begins with the command's name. Prints the help and exits if that is what it asks for. */
Arguments *arguments_parse(const Command *command, char **argv, GError **error);
void arguments_free(Arguments *arguments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arguments, arguments_free)

const Command *arguments_command(const Arguments *arguments);

/* What is not an option, in order. Never NULL; ends with NULL. */
char **arguments_operands(const Arguments *arguments);

/* Whether the option was given. One that the command does not take never is. */
bool option_given(const Arguments *arguments, const Option *option);

/* Fails with "--NAME `why`" if one of these options was given, since it would be ignored. */
bool option_refuse(const Arguments *arguments, const Option *const *options, const char *why,
                   GError **error);

/* The option's last value, or NULL. */
const char *option_text(const Arguments *arguments, const Option *option);

/* All its values, or NULL. */
char **option_list(const Arguments *arguments, const Option *option);

/* Reads a whole number such as 4096, 1e6 or 2^32. *value stays as it is if the option is absent. */
bool option_count(const Arguments *arguments, const Option *option, uint64_t least, uint64_t most,
                  uint64_t *value, GError **error);

/* The same for a finite number that is not negative, such as 1e-4 or 2^-21.41. */
bool option_real(const Arguments *arguments, const Option *option, double *value, GError **error);

/* These print the overview, and sinescope(1) as roff, both made from the table of commands. */
void help_overview(FILE *stream);
void help_man_page(void);
