/* A table of five entries in each kind of memory. */
#include <stdlib.h>

static const float constants[5] = {1, 2, 3, 4, 5};
float initialised[5] = {1, 2, 3, 4, 5};
static float zeroed[5];
static float *heap;

void fill(void) {
    heap = (float *)calloc(5, sizeof *heap);
    zeroed[1] = 1;
}

__attribute__((noinline)) static float at(const float *table, int i) {
    return table[i];
}

float on_stack(int i) {
    const float local[5] = {(float)i, 2, 3, 4, 5};
    return at(local, i);
}

#ifdef __SANITIZE_ADDRESS__
#define IS_CHECKED 1
#else
#define IS_CHECKED 0
#endif
