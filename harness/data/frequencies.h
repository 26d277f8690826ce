/* The file of --frequency @FILE. */
#pragma once

#include "harness/support/error.h"

/* Its `count` numbers, each as text that is exactly the stored value. It is a .npy array, or text
 * with a list or a column of numbers. */
GStrv frequencies_read(const char *path, size_t count, GError **error);
