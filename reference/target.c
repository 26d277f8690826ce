#include "reference/target.h"

const Type TYPES[TYPE_COUNT] = {
    [TYPE_F32] = {"f32", "binary32", "float", {32, 24}},
    [TYPE_F64] = {"f64", "binary64", "double", {64, 53}},
    [TYPE_F16] = {"f16", "binary16", "__half", {16, 11}},
    [TYPE_BF16] = {"bf16", "bfloat16", "__nv_bfloat16", {16, 8}},
};

const Unit UNITS[UNIT_COUNT] = {
    [UNIT_RAD] = {"rad", "radians", 0},
    [UNIT_DEG] = {"deg", "degrees", 360},
    [UNIT_HALFTURN] = {"halfturn", "half turns", 2},
    [UNIT_TURN] = {"turn", "turns", 1},
};

const Function FUNCTIONS[FN_COUNT] = {
    [FN_SIN] = {"sin", true},
    [FN_COS] = {"cos", false},
};

Target target_of(const Function *fn, const Type *type, const Unit *unit) {
    return (Target){fn, type, type, unit};
}

const Type *type_named(const char *name) {
    for (int i = 0; i < TYPE_COUNT; i++)
        if (strcmp(TYPES[i].name, name) == 0)
            return &TYPES[i];
    return NULL;
}

const Unit *unit_named(const char *name) {
    for (int i = 0; i < UNIT_COUNT; i++)
        if (strcmp(UNITS[i].name, name) == 0)
            return &UNITS[i];
    return NULL;
}

const Function *function_named(const char *name) {
    for (int i = 0; i < FN_COUNT; i++)
        if (strcmp(FUNCTIONS[i].name, name) == 0)
            return &FUNCTIONS[i];
    return NULL;
}

double unit_turn(const Unit *unit) {
    return unit->period ? (double)unit->period : 0x1.921fb54442d18p+2;
}

bool target_equal(Target a, Target b) {
    return a.fn == b.fn && a.input == b.input && a.type == b.type && a.unit == b.unit;
}

uint64_t target_mirror(Target target) {
    return target.fn->odd ? format_sign(target.type->format) : 0;
}

long double bits_spacing(Format format, uint64_t bits) {
    const int field = (int)bits_field(format, bits);
    return ldexpl(1, (field ? field - 1 : 0) + format_etiny(format));
}

int binade_count(Format format) {
    return format_emax(format) - format_etiny(format) + 1;
}

int binade_of(Format format, uint64_t bits) {
    const int field = (int)bits_field(format, bits);
    if (field > 0)
        return field + format.precision - 2;
    return 63 - __builtin_clzll(bits_magnitude(format, bits) | 1);
}

uint64_t binade_start(Format format, int binade) {
    if (binade >= format.precision)
        return (uint64_t)(binade - format.precision + 2) << (format.precision - 1);
    return binade == 0 ? 0 : (uint64_t)1 << binade;
}
