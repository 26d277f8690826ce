/* Loops over GLib's arrays, which name each element in turn. `break` and `continue` work as ever.
 *
 *     FOR_EACH(const Method, method, catalogue())
 *         puts(method->name); */
#pragma once

#include <glib.h>

/* Over a GPtrArray of pointers to `Type`. */
#define FOR_EACH(Type, item, array) EACH_ELEMENT(Type, item, array, (array)->pdata[item##_index])

/* Over a GArray of `Type`. `item` points into it. */
#define FOR_EACH_VALUE(Type, item, array)                                                          \
    EACH_ELEMENT(Type, item, array, &g_array_index(array, Type, item##_index))

/* The outer loop runs once, to declare the index. NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_ELEMENT(Type, item, array, element)                                                   \
    for (guint item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                    \
        for (Type * item; item##_index < (array)->len && (item = (element), TRUE); item##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */
