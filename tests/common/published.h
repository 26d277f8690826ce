/* The figures of tests/data/, which other code measured on an H100. */
#pragma once

#include "tests/common/devices.h"

/* Checks the digests of those rows of h100_digests.tsv that have from `least` to `most` points. */
void assert_published_digests(const Device *device, uint64_t least, uint64_t most);

/* The rows of a file of tests/data/, each as a GStrv of its cells, without comments. */
GPtrArray *published_rows(const char *name);
