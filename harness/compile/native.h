/* A method of KIND_HOST, compiled by the host's compiler into a program that speaks as
 * device/outside.h says. Given any argument, it answers with the method's angles instead. */
#pragma once

#include "harness/compile/method.h"

/* Gives the executable, and in *compiler what made it: "gcc 12.2.0 as C, glibc 2.36". Code that
 * does not compile fails with ERROR_INPUT and the compiler's messages. */
GBytes *native_build(const Method *method, char **compiler, GError **error);
