/* Runs programs as a user would. Anything that goes wrong in these helpers fails the test. */
#pragma once

#include "harness/support/json.h"

/* A list of strings that ends with NULL. */
#define ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *program;     /* NULL: the built sinescope, which $SINESCOPE names */
    const char *const *args; /* after the program's name */
    const char *const *env;  /* "NAME=value" sets a variable, and "NAME" removes it */
    const char *directory;   /* NULL: the current one */
    const char *input;       /* stdin; NULL: empty */
} Invocation;

typedef struct {
    int status; /* 128 + N if signal N ended it */
    char *out;
    char *err;
} Run;

Run *run_program(const Invocation *invocation);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* run_sinescope("sweep", "sinf", "--json") */
#define run_sinescope(...) run_program(&(Invocation){.args = ARGS(__VA_ARGS__)})

/* The run's stdout, which must be JSON and nothing else. */
json_t *run_json(const Run *run);

/* Fails the test, showing all that the run printed, unless it ended with this status. */
void assert_status(const Run *run, int status);

/* Fails the test, showing both, unless `part` is in `text`. */
void assert_contains(const char *text, const char *part);

/* Runs sinescope with these arguments and --json, checks its status, and gives what it printed. */
json_t *run_for_json(int status, const char *const *args);

/* The same for `check` of a text on stdin. */
json_t *check_text(int status, const char *text, const char *const *options);

/* The member that a path such as "sweeps/0/max_ulp" or "sweeps.0.max_ulp" leads to, or NULL. */
json_t *json_at(const json_t *root, const char *path);

/* The same for a string and a number, which must be there. */
const char *json_text_at(const json_t *root, const char *path);
double json_number_at(const json_t *root, const char *path);
