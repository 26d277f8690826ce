/* A method of KIND_HOST, compiled by the host's compiler into a program that speaks as
 * device/outside.h says. Given any argument, it answers with the method's angles instead. */
#pragma once

#include "harness/compile/method.h"

/* Among a method's flags, this turns the check of its bounds off. */
#define UNCHECKED_FLAG "-fno-sanitize=all"

/* Begins the message when that check cannot be made. Its cause follows. */
#define CANNOT_CHECK                                                                               \
    "the host code cannot be checked for accesses out of bounds. That needs AddressSanitizer, "    \
    "which comes with gcc, and for clang with libclang-rt-dev. To go without the check, add "      \
    "--host-flags " UNCHECKED_FLAG ". The cause: "

/* Gives the executable, and in *compiler what made it: "gcc 12.2.0 as C, glibc 2.36". Unless
 * `checked` is NULL, it gets a second one, which aborts at an access out of bounds and may give
 * other bits. Code that does not compile fails with ERROR_INPUT and the compiler's messages, and so
 * does code that takes its sine from a library while one of its files is not used. */
GBytes *native_build(const Method *method, char **compiler, GBytes **checked, GError **error);
