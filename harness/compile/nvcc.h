/* Finds and runs nvcc. Results are cached, and any function may be called from several threads. */
#pragma once

#include "harness/compile/method.h"

/* The T4's. */
enum { OLDEST_ARCH = 75 };

typedef struct {
    char *path;
    char *version; /* "13.0.88" */
    char *runtime; /* the version line of the headers beside it, which pip may change; or "" */
    GStrv parts;   /* the toolchain's files and folders, once a confined run has needed them */
} Nvcc;

/* The nvcc at `path`; for NULL, the one fetched by `make deps`, on PATH or in /usr/local/cuda. */
Nvcc *nvcc_open(const char *path, GError **error);
void nvcc_free(Nvcc *nvcc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Nvcc, nvcc_free)

/* What the compilers call the folder that holds a submission's own files. */
#define OWN_FOLDER "submission/"

/* And how they begin the name of each user file's folder, which its number ends. */
#define USER_FOLDER "user-folder-"

/* A line of one of those files, which is named from that folder. Line 0 stands for none. */
typedef struct {
    Text file;
    unsigned line;
} SourceLine;

#define NO_LINE ((SourceLine){.line = 0})

/* From a path and a line as a compiler or its debug information gives them; none outside the
 * folder. */
static inline SourceLine source_line_in(const char *folder, const char *path, unsigned line) {
    const char *own = strstr(path, folder);
    g_autofree char *name = own ? g_strcompress(own + strlen(folder)) : NULL; /* PTX escapes */
    return own ? (SourceLine){text_printf("%s", name), line} : (SourceLine){0};
}

static inline SourceLine source_line(const char *path, unsigned line) {
    return source_line_in(OWN_FOLDER, path, line);
}

typedef struct Compilation {
    /* CUDA text. It may include assets by their path, as "kernels/wrap/method.cu", and
     * user_files[i] as "user-file-<i>". Quoted includes also search those files' folders. */
    const char *source;
    const char *const *user_files; /* NULL or NULL-terminated; messages name them as given here */
    const char *flags;             /* split as a shell would; may be NULL */
    int arch;                      /* 75 for sm_75 */
    unsigned seconds;              /* the limit on CPU time; 0 for the default */
    bool refuse_redefinitions;     /* of CUDA's own functions: see nvcc_job.h */
    /* The code is not trusted. The compiler has limited memory, and where the kernel has Landlock
     * it reads only the toolchain and the folders that the flags name. Code that needs more fails
     * with ERROR_INPUT; where it has own_files, also without Landlock. */
    bool confined;
    /* Name to text, or NULL. The source finds them in OWN_FOLDER, and the PTX has their lines. */
    GHashTable *own_files;
    const char *expanded; /* what nvcc_preprocess gave for a source with the same #includes */
    GString *messages;    /* unless NULL, it is set to all that the compilers say, or once said */
    const struct Compilation *next; /* for nvcc_objects: another source of the same program */
} Compilation;

/* The compilation's source, and then the name and text of each of its own files. */
char *compilation_text(const Compilation *compilation);

/* Compiles to PTX as relocatable code, so functions that nothing calls are kept. Code that does
 * not compile fails with ERROR_INPUT and the compiler's messages. Here and below, a failure that
 * the machine may have caused is an ERROR_MACHINE. Where nvcc works, but not on the standard or
 * CUDA headers that the source includes, it is an ERROR_UNSUPPORTED. */
char *nvcc_ptx(const Nvcc *nvcc, const Compilation *compilation, GError **error);

/* Compiles host and device code, as `nvcc -c` does, and gives an object file for each source. *ptx
 * is set to their one module whenever all the device code compiles. */
GPtrArray *nvcc_objects(const Nvcc *nvcc, const Compilation *compilation, char **ptx,
                        GError **error);

/* Compiles an asset that is C, with CUDA's headers and the assets of its own folder. */
GBytes *nvcc_c_object(const Nvcc *nvcc, const char *asset, const char *flags, GError **error);

/* Links object files, which end with NULL, into a static program without CUDA's libraries. The
 * linker is confined. Fails with ERROR_INPUT and its messages, and then sets *undefined to the
 * symbols that it missed. */
GBytes *nvcc_link(const Nvcc *nvcc, GBytes *const *objects, const char *flags, GStrv *undefined,
                  GError **error);

/* The source as the compiler proper sees it. This alone is not cached. */
char *nvcc_preprocess(const Nvcc *nvcc, const Compilation *compilation, GError **error);

/* What nvcc would pass on to ptxas, given these flags: "--fmad", "false". */
GStrv nvcc_ptxas_options(const Nvcc *nvcc, const char *flags, GError **error);

/* Assembles one whole PTX module into a cubin, with such options; they may be NULL. */
GBytes *nvcc_cubin(const Nvcc *nvcc, const char *ptx, GStrv options, int arch, GError **error);

/* Whether this nvcc can make code for a card of sm_`arch`. */
bool nvcc_knows(const Nvcc *nvcc, int arch);

/* For a failure on code that the user did not write: turns an ERROR_INPUT into an
 * ERROR_UNSUPPORTED that says so, unless nvcc does not know the target. */
void nvcc_blame_own_code(const Nvcc *nvcc, int arch, GError **error);
