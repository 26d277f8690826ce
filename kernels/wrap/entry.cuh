// Follows a submission, and calls its host function for harness/device/host/. Before this stand
// SINESCOPE_SOLVE, the function's name, and SINESCOPE_ARGUMENTS. Gives 1 if there is no function of
// that name that takes them.

struct SinescopeMissing {};
static SinescopeMissing SINESCOPE_SOLVE(...) {
    return {};
}

// The built-in comma takes any other result, or none, and gives its right side.
static int operator,(SinescopeMissing, int) {
    return 1;
}

extern "C" int sinescope_entry(void **sinescope_buffers, long long sinescope_count) {
    return (SINESCOPE_SOLVE(SINESCOPE_ARGUMENTS), 0);
}
