/* C that is not C++, with a static function of the C library's name, and a main. */
static float sinf(float x) {
    const float terms[] = {[1] = -1.f / 6, [0] = 1};
    return x * (terms[0] + x * x * terms[1]);
}

int main(void) {
    return sinf(0) != 0;
}
