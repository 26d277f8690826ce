/* Compiles a submission, and finds where its host code starts. */
#pragma once

#include "harness/jobs/grader/run/submission.h"

/* What a compiler or sinescope says of the source. */
typedef struct {
    char *text;
    SourceLine where;
} Remark;

typedef enum {
    START_NOTHING, /* a bare kernel: no host code touches the table or the kernel */
    START_MAIN,
    START_LAUNCHER, /* a function with the entry's parameters, after any that take none */
    START_HELPERS,  /* only functions that take none, such as one that fills the table */
} Start;

typedef struct {
    /* Without `ptx`, why there is none, in whole sentences for the student. */
    Remark failure;
    bool unsupported; /* that is a limit of sinescope or its toolkit, and no fault of the code */

    char *ptx;        /* of all the sources, as one module with line information */
    GArray *warnings; /* Remark: one line each, as "warning: division by zero" */
    Start start;
    char *launcher;       /* its name, or NULL */
    bool reads_arguments; /* main does, by the look of its source */
    HostProgram *host;    /* NULL for START_NOTHING, and where `not_run` says why */
    char *not_run;        /* "it calls cublasSgemm"; "the exercise ignores host code" */

    GPtrArray *units; /* private: see start.h */
} Build;

/* Both fail only for the machine's sake, and may run in several threads. The second is for one of
 * the exercise's own solutions. */
Build *build_submission(const Exercise *exercise, const Nvcc *nvcc, const Submission *submission,
                        GError **error);
Build *build_own(const Exercise *exercise, const Nvcc *nvcc, const Source *source, GError **error);
void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

/* The line that declares a variable of the device, as far as the sources' text tells. */
SourceLine build_declaration(const Build *build, const char *name);

/* The device code again, with each function of the library left as a call. */
char *build_unoptimised(const Build *build, const Nvcc *nvcc, GError **error);
