#include "harness/jobs/eval/eval_json.h"

#include "harness/support/numbers.h"

Score eval_score(Target target, uint64_t x, uint64_t y) {
    if (bits_finite(target.input->format, x))
        return exact_score(target, x, y);
    return bits_nan(target.type->format, y) ? (Score){0}
                                            : (Score){INFINITY, INFINITY, INT64_MAX, false};
}

static json_t *point_json(Target target, uint64_t x, uint64_t y) {
    const Format format = target.type->format;
    const Score score = eval_score(target, x, y);
    return json_pack("{so so ss so so so so}", "x", json_hex(target.input->format, x), "y",
                     json_hex(format, y), "exact", number_exact_hex(target, x).text, "rounded",
                     json_hex(format, exact_rounded(target, x)), "ulp", json_error(score.ulps),
                     "abs", json_error(fabs(score.error)), "ulp_distance",
                     json_count(score.distance));
}

json_t *eval_json(const Program *program, const uint64_t *xs, const uint64_t *ys, size_t count) {
    json_t *points = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(points, point_json(program->method->target, xs[i], ys[i]));
    return json_pack("{so ss ss* so}", "method", json_text_or_null(program->method->name),
                     "backend", program->backend, "caveat", program->caveat, "points", points);
}
