#include "reference/target.h"

const Type TYPES[TYPE_COUNT] = {
    [TYPE_F32] = {"f32", "float32", "float", {32, 24, FORMAT_FLOAT}},
    [TYPE_F64] = {"f64", "float64", "double", {64, 53, FORMAT_FLOAT}},
    [TYPE_F16] = {"f16", "float16", "__half", {16, 11, FORMAT_FLOAT}},
    [TYPE_BF16] = {"bf16", "bfloat16", "__nv_bfloat16", {16, 8, FORMAT_FLOAT}},
};

const Type INTEGERS[INTEGER_COUNT] = {
    {"u8", "uint8", "unsigned char", {10, 9, FORMAT_UNSIGNED}},
    {"i16", "int16", "short", {18, 17, FORMAT_SIGNED}},
    {"u16", "uint16", "unsigned short", {18, 17, FORMAT_UNSIGNED}},
    {"i32", "int32", "int", {34, 33, FORMAT_SIGNED}},
    {"u32", "uint32", "unsigned", {34, 33, FORMAT_UNSIGNED}},
};

const Unit UNITS[UNIT_COUNT] = {
    [UNIT_RAD] = {"rad", "radians", 0, 0x1.921fb54442d18p+2, NULL},
    [UNIT_DEG] = {"deg", "degrees", 360, 360, NULL},
    [UNIT_HALFTURN] = {"halfturn", "half turns", 2, 2, NULL},
    [UNIT_TURN] = {"turn", "turns", 1, 1, NULL},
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

const Type *input_named(const char *name) {
    for (int i = 0; i < INTEGER_COUNT; i++)
        if (strcmp(INTEGERS[i].name, name) == 0)
            return &INTEGERS[i];
    return type_named(name);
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
    return unit->turn;
}

bool target_equal(Target a, Target b) {
    return a.fn == b.fn && a.input == b.input && a.type == b.type && a.unit == b.unit;
}

bool target_is_plain(Target target) {
    return target.input == target.type && !target.unit->other;
}

uint64_t target_mirror(Target target) {
    return target.fn->odd ? format_sign(target.type->format) : 0;
}

uint64_t target_flip(Target target, uint64_t x) {
    return bits_negative(target.input->format, x) ? target_mirror(target) : 0;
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
