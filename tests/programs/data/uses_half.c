#include "half.h"

float halved(float x) {
    return HALF(x);
}
