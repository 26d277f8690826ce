#include "harness/compile/lines.h"

#include "harness/support/files.h"
#include "harness/support/process.h"

#include <inttypes.h>

/* Gives a function's name and then its place, a line each, for every frame. */
static char *describe(int program, const uint64_t *frames, size_t count) {
    g_autoptr(Scratch) scratch = scratch_new(NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(program, FALSE, NULL);
    if (!scratch || !file ||
        !scratch_write(scratch, "program", g_mapped_file_get_contents(file),
                       (gssize)g_mapped_file_get_length(file), NULL))
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "addr2line", "-f", "-i", "-e", "program", NULL);
    for (size_t i = 0; i < count && frames[i]; i++)
        g_strv_builder_add(words, text_printf("%" PRIx64, frames[i]).text);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autofree char *tool = g_find_program_in_path("addr2line");
    g_autofree char *libraries = tool ? text_substitute(tool, "bin/addr2line$", "lib") : NULL;
    const char *const readable[] = {"/usr/lib",    "/usr/lib64", "/lib",    "/lib64",
                                    scratch->path, tool,         libraries, NULL};
    bool succeeded;
    return process_run(&(Process){(const char *const *)argv, scratch->path, scratch->path, 10,
                                  .readable = readable},
                       &succeeded, NULL);
}

/* A launch goes through nvcc's stub, and a function that has the line of the kernel itself. */
SourceLine line_of_stack(int program, const uint64_t *frames, size_t count) {
    g_autofree char *text = frames[0] ? describe(program, frames, count) : NULL;
    g_auto(GStrv) parts =
        g_regex_split_simple("^(.*)\\n(.*):([\\d?]+).*$", or_empty(text), G_REGEX_MULTILINE, 0);
    bool after_stub = false;
    for (guint i = 1, end = g_strv_length(parts); i + 2 < end; i += 4) {
        const bool stub = strstr(parts[i], "__device_stub_");
        const SourceLine line = source_line(parts[i + 1], strtoul(parts[i + 2], NULL, 10));
        if (line.line && !stub && !after_stub)
            return line;
        after_stub = stub;
    }
    return (SourceLine){0};
}
