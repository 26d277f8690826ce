// Compiles only if SINESCOPE_TABLE is an array of float, of any shape.

#include <type_traits>

using SinescopeRow = std::remove_reference<decltype(SINESCOPE_TABLE[0])>::type;
using SinescopeEntry = std::remove_cv<std::remove_all_extents<SinescopeRow>::type>::type;

static_assert(std::is_same<SinescopeEntry, float>::value, "the entries are not floats");
static_assert(!std::is_pointer<decltype(SINESCOPE_TABLE)>::value, "a pointer is not an array");
