/* Files for tests. Anything that goes wrong in these helpers fails the test. */
#pragma once

#include "harness/support/files.h"

/* An empty scratch folder. */
Scratch *fixture_folder(void);

/* Writes `text` to `name` in the folder, and gives its path. */
char *fixture_file(const Scratch *folder, const char *name, const char *text);

/* The same for a program: `text` begins with its "#!" line. */
char *fixture_script(const Scratch *folder, const char *name, const char *text);

/* The same for a symbolic link to `target`. */
char *fixture_link(const Scratch *folder, const char *name, const char *target);

/* The text of a file. */
char *fixture_read(const char *path);

/* Adds a case that is skipped where `program` is not on PATH. */
void fixture_add_needing(const char *program, const char *path, GTestFunc test);
