/* Seeded requests across the options of `choose`. Each header must compile beside another and keep
 * every sentence, and no request may be refused that a call of CUDA's library would meet.
 *
 * A thorough run makes 30, each from an empty cache, and tells how long they took. On a card it
 * also tells how far the estimates of composed code were from its times. $CHOOSE_SEED is the first.
 */
#include "harness/support/parallel.h"
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/headers.h"
#include "tests/common/run.h"

#include <math.h>

enum { ALL_REQUESTS = 30, SOME_REQUESTS = 3 };

#define PICK(rand, list) (&(list)[g_rand_int_range(rand, 0, G_N_ELEMENTS(list))])

typedef struct {
    const char *options, *real;
    int precision;
    double most; /* of |x| */
    bool has_halves;
} Kind;

static const Kind KINDS[] = {
    {"--type f32", "float", 24, INFINITY, false},
    {"--type f32", "float", 24, INFINITY, false},
    {"--type f32", "float", 24, INFINITY, false},
    {"--type f32", "float", 24, INFINITY, false},
    {"--type f64", "double", 53, INFINITY, false},
    {"--type f64", "double", 53, INFINITY, false},
    {"--type f16", "__half", 11, 65504, true},
    {"--type bf16", "__nv_bfloat16", 8, INFINITY, true},
    {"--input i16", "float", 24, 32767, false},
    {"--input i32 --type f64", "double", 53, 0x1p24, false},
};

typedef struct {
    const char *options;
    double turn;
    const char *library; /* a call on the double x, without the function's name */
} Turn;

static const Turn PERIODS[] = {
    {"--unit rad", 2 * G_PI, "((double)x)"},
    {"--unit rad", 2 * G_PI, "((double)x)"},
    {"--unit rad", 2 * G_PI, "((double)x)"},
    {"--unit deg", 360, "pi((double)x/180)"},
    {"--unit halfturn", 2, "pi((double)x)"},
    {"--unit turn", 1, "pi((double)x*2)"},
    {"--period 4096", 4096, "pi((double)x/2048)"},
    {"--frequency 0.3", 2 * G_PI / 0.3, "((double)x*0.3)"},
};

/* In turns. */
static const double RANGES[][2] = {{0, 1},    {-0.5, 0.5},     {0.01, 0.25},         {0, 0.125},
                                   {1, 1000}, {-16000, 16000}, {-INFINITY, INFINITY}};

typedef struct {
    const Kind *kind;
    const Turn *period;
    const char *fn;
    bool portable;
    const char *require;
    char *job; /* the options that a sweep takes too, but for --fn */
    Text file;
    int status;
    json_t *choice;
} Request;

static Text budget_for(GRand *rand, const Kind *kind) {
    static const double ULPS[] = {0.5, 1, 2, 4};
    const double error = ldexp(1, -g_rand_int_range(rand, 4, kind->precision));
    const double ulps = *PICK(rand, ULPS);
    switch (g_rand_int_range(rand, 0, 5)) {
    case 0:
        return text_printf("--max-rel %.2g", error);
    case 1:
    case 2:
        return text_printf("--max-abs %.2g", error);
    default:
        return text_printf("--max-ulp %g", kind->precision == 53 ? fmax(ulps, 1) : ulps);
    }
}

/* A brief request keeps to the top four binades of its range. */
static Request request_for(guint32 seed, bool brief) {
    static const char *const FUNCTION_NAMES[] = {"sin", "cos", "sincos"};
    static const char *const REQUIRED[] = {NULL, NULL, NULL, "bounded", "exact", "bounded,exact"};
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    Request request = {.file = text_printf("sine_%u.h", seed)};
    request.kind = PICK(rand, KINDS);
    request.period = PICK(rand, PERIODS);
    request.fn = *PICK(rand, FUNCTION_NAMES);
    request.portable = g_rand_int_range(rand, 0, 3) == 0 && !request.kind->has_halves;
    request.require = *PICK(rand, REQUIRED);
    const double *turns = *PICK(rand, RANGES);
    const double most = brief ? fmin(request.kind->most, 1e30) : request.kind->most;
    const double hi = fmin(turns[1] * request.period->turn, most);
    const double lo = fmax(turns[0] * request.period->turn, brief ? hi / 16 : -most);
    const Text range =
        isinf(hi)
            ? (Text){"all"}
            : text_printf("%.6g:%.6g", strstr(request.kind->options, "input") ? floor(lo) : lo, hi);
    request.job =
        g_strdup_printf("%s %s --range %s %s", request.kind->options, request.period->options,
                        range.text, budget_for(rand, request.kind).text);
    return request;
}

static Run *run_words(const char *line, const Scratch *folder, const char *const *env) {
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    return run_program(
        &(Invocation){.args = (const char *const *)words, .env = env, .directory = folder->path});
}

static void make_request(Request *request, const char *backend, const Scratch *folder) {
    g_autofree char *line = g_strdup_printf(
        "choose --backend %s --json --name %.*s -o %s --fn %s %s%s%s%s", backend,
        (int)strcspn(request->file.text, "."), request->file.text, request->file.text, request->fn,
        request->job, request->portable ? " --portable" : "", request->require ? " --require " : "",
        or_empty(request->require));
    g_autoptr(Scratch) cache = fixture_folder();
    g_autofree char *cold = g_strconcat("SINESCOPE_CACHE=", cache->path, NULL);
    g_test_timer_start();
    g_autoptr(Run) run = run_words(line, folder, g_test_thorough() ? ARGS(cold) : NULL);
    request->status = run->status;
    request->choice = run_json(run);
    g_test_message("%5.1f s, status %d: %s: %s", g_test_timer_elapsed(), run->status,
                   strstr(line, "--fn"),
                   or_empty(json_string_value(json_at(request->choice, "method"))));
}

/* A library is not portable, and what it is required to give is not tried here. */
static void assert_library_fails(const Request *request, const Scratch *folder) {
    if (request->portable || request->require)
        return;
    bool met = true;
    for (const char *const *fn = ARGS("sin", "cos"); *fn; fn++) {
        g_autofree char *line =
            g_strdup_printf("sweep --samples 2^24 --fn %s %s --expr (%s)%s%s", *fn, request->job,
                            request->kind->real, *fn, request->period->library);
        g_autoptr(Run) run = strstr(request->fn, *fn) ? run_words(line, folder, NULL) : NULL;
        if (run)
            assert_status(run, MIN(run->status, 1));
        met &= !run || run->status == 0;
    }
    g_assert_false(met);
}

typedef struct {
    Request *requests;
    int count;
    const Scratch *folder;
} Round;

static bool check_request(size_t index, void *data, G_GNUC_UNUSED GError **error) {
    const Round *round = data;
    const Request *request = &round->requests[index];
    if (request->status) {
        assert_library_fails(request, round->folder);
        return true;
    }
    const Request *other = request;
    do
        other = &round->requests[(other - round->requests + 1) % round->count];
    while (other->status || (request->portable && !other->portable));
    assert_headers_compile(round->folder, ARGS(request->file.text, other->file.text),
                           request->portable);
    assert_header_holds(request->choice, round->folder);
    if (strstr(or_empty(request->require), "bounded"))
        g_assert_true(json_is_true(json_at(request->choice, "bounded")));
    if (strstr(or_empty(request->require), "exact"))
        g_assert_false(json_is_false(json_at(request->choice, "exact")));
    return true;
}

/* The weights were fitted to the catalogue alone. */
static void tell_estimates(const Round *round) {
    double squares = 0, worst = 0;
    int timed = 0;
    for (int i = 0; i < round->count; i++) {
        const json_t *all = json_at(round->requests[i].choice, "candidates");
        for (size_t j = 0; j < json_array_size(all); j++) {
            const json_t *one = json_array_get(all, j);
            if (!json_is_true(json_at(one, "timed")) || !json_is_true(json_at(one, "composed")))
                continue;
            if (text_matches(json_text_at(one, "method"), "^degree-0"))
                continue; /* a constant, whose loop the compiler removes */
            const double error =
                json_number_at(one, "expected_rate") / json_number_at(one, "rate") - 1;
            g_test_message("estimate %+.0f%%: %s", 100 * error, json_text_at(one, "method"));
            squares += error * error;
            worst = fmax(worst, fabs(error));
            timed++;
        }
    }
    if (timed)
        g_test_message("%d estimates: RMS error %.1f%%, at worst %.0f%%", timed,
                       100 * sqrt(squares / timed), 100 * worst);
}

static void test_requests(const void *backend) {
    if (!fixture_device(backend))
        return;
    const char *seed = g_getenv("CHOOSE_SEED");
    const guint32 first = seed ? (guint32)g_ascii_strtoull(seed, NULL, 10) : 1;
    g_autoptr(Scratch) folder = fixture_folder();
    Request requests[ALL_REQUESTS];
    Round round = {requests, g_test_thorough() ? ALL_REQUESTS : SOME_REQUESTS, folder};
    for (int i = 0; i < round.count; i++) {
        requests[i] = request_for(first + (guint32)i, !g_test_thorough());
        make_request(&requests[i], backend, folder);
    }
    tell_estimates(&round);
    parallel_for((size_t)round.count, (Loop){check_request, .data = &round}, NULL);
    for (int i = 0; i < round.count; i++) {
        g_free(requests[i].job);
        json_decref(requests[i].choice);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/choose/requests", "cpu", test_requests);
    g_test_add_data_func("/gpu/choose/requests", "gpu", test_requests);
    return g_test_run();
}
