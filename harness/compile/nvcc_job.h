/* One run of nvcc, in a folder of its own. Private to the nvcc*.c files. */
#pragma once

#include "harness/compile/nvcc.h"
#include "harness/support/files.h"

/* The assets that CUDA code may include. Ends with NULL. */
extern const char *const SOURCE_FOLDERS[];

typedef struct {
    Scratch *scratch;
    GPtrArray *argv; /* but for the mode, the input and the output */
    char *source;    /* and then each of the compilation's own files */
    const char *const *user_files;
    unsigned seconds;
    bool whole;        /* the device code is not relocatable */
    GStrv readable;    /* as in Process */
    char **printed;    /* unless NULL, it is set to the messages of a link that misses symbols */
    GString *messages; /* as in Compilation */
    bool lists_files;  /* the compilers tell what they read, since nothing keeps them from it */
} Job;

/* `job` starts as zeros, but for `whole` and `printed`, and must be cleared even if this fails. */
bool job_start(Job *job, const Nvcc *nvcc, int arch, unsigned seconds, GError **error);
void job_clear(Job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

bool job_add_flags(Job *job, const char *flags, GError **error);

/* Confines a job that has all its flags and files, as Compilation.confined says. */
void job_confine(Job *job, const Nvcc *nvcc);

/* For a job that lists_files: fails, and shows nothing, if the run that printed `output` has read
 * what Landlock would have refused. */
bool job_check_reads(const Job *job, const char *output, GError **error);

/* Starts a job, with the compilation in its folder as source.cu. */
bool job_lay_out(Job *job, const Nvcc *nvcc, const Compilation *compilation, GError **error);

/* Runs nvcc in one of its modes, such as "-ptx", on a file of the folder. Gives what it printed. */
char *job_run(const Job *job, const char *mode, const char *input, GError **error);

/* The same, giving the file that it made. */
GBytes *job_make(const Job *job, const char *mode, const char *input, GError **error);

/* In device code nvcc takes sinf, cos, fabsf and their kin for its own. It drops a definition of
 * one in silence, even a __device__ one, and CUDA's function would be measured in its place.
 * Before a file's name, this flag makes nvcc's front end list there each mention of each symbol. */
#define LIST_SYMBOLS_FLAG "-Xcudafe=--xref="

/* From such a list: a function of CUDA's that the user's code both defines and calls, or NULL. */
char *builtin_redefined(const char *list);
