#include "harness/jobs/grader/survey.h"

#include "kernels/wrap/solution_error.h"
#include "reference/reference.h"

#include <omp.h>

/* Inputs in one launch: with their sines and results, they stay in a core's cache. */
enum { CHUNK = 8192 };

/* Without the instruction, each of the reference's fused operations is a call. */
#ifdef __x86_64__
#define WITH_FMA __attribute__((target_clones("fma", "default")))
#else
#define WITH_FMA
#endif

static void add_tile(Survey *survey, Tile tile) {
    tile.mirrored = false;
    g_array_append_val(survey->tiles, tile);
    survey->points += tile.count;
}

Survey *survey_new(const Exercise *exercise, const SurveyRequest *request) {
    g_autoptr(Tally) tally = tally_new(exercise->target, exercise->range);
    g_autoptr(Plan) plan = plan_new(tally, request->samples, request->seed);
    Survey *survey = g_new(Survey, 1);
    *survey =
        (Survey){exercise, *request, g_array_new(FALSE, FALSE, sizeof(Tile)), 0, plan->exhaustive};
    /* Large angles first: their errors set a bar that lets most tiny ones go by unranked. */
    for (uint64_t i = plan->tiles; i-- > 0;) {
        double weight;
        Tile tile = plan_tile(plan, i, &weight);
        add_tile(survey, tile);
        tile.sign = format_sign(BINARY32);
        if (tile.mirrored)
            add_tile(survey, tile);
    }
    return survey;
}

void survey_free(Survey *survey) {
    if (survey)
        g_array_unref(survey->tiles);
    g_free(survey);
}

WITH_FMA static void prepare(const Reference *reference, Tile tile, uint32_t start, int count,
                             float *angles, double *sines) {
    for (int i = 0; i < count; i++) {
        const uint32_t x = (uint32_t)tile_input(&tile, start + i);
        angles[i] = bits_float(x);
        sines[i] = solution_sine(&reference->nodes, reference->reductions, x);
    }
}

/* Whether any result might reach the rank. Few chunks do, and this loop takes vector code. */
WITH_FMA static bool may_reach(const double *sines, const float *results, size_t count, double rtol,
                               uint64_t rank) {
    const double bar = bits_float(rank >> 32) * (1 - 0x1p-22) - 0x1p-149;
    double reached = 0;
#pragma omp simd reduction(+ : reached)
    for (size_t i = 0; i < count; i++)
        reached += fabs(results[i] - sines[i]) - rtol * fabs(sines[i]) < bar ? 0 : 1;
    return reached > 0 || bar < 0;
}

void survey_rank(const float *angles, const double *sines, const float *results, size_t count,
                 double rtol, uint64_t worst[WORST_KINDS]) {
    for (int kind = 0; kind < (rtol > 0 ? WORST_KINDS : 1); kind++) {
        const double relative = kind == WORST_EXCESS ? rtol : 0;
        if (!may_reach(sines, results, count, relative, worst[kind]))
            continue;
        for (size_t i = 0; i < count; i++) {
            const uint64_t rank = solution_rank(float_bits(angles[i]),
                                                solution_excess(results[i], sines[i], relative));
            worst[kind] = MAX(worst[kind], rank);
        }
    }
    if (rtol == 0)
        worst[WORST_EXCESS] = worst[WORST_ABSOLUTE];
}

static void survey_tile(const Survey *survey, Tile tile, Surveyed *own, size_t count) {
    const Reference *reference = reference_for(survey->exercise->target);
    float angles[CHUNK];
    float results[CHUNK];
    double sines[CHUNK];
    for (uint32_t start = 0; start < tile.count; start += CHUNK) {
        const int n = (int)MIN(tile.count - start, CHUNK);
        prepare(reference, tile, start, n, angles, sines);
        for (Surveyed *one = own; one < own + count; one++) {
            CpuFault fault;
            if (one->faulted)
                continue;
            one->faulted = !solution_run(one->solution, angles, results, n, &fault);
            if (one->faulted)
                one->fault_input = angles[MIN(
                    (int)(fault.block * survey->exercise->threads + fault.thread), n - 1)];
            else
                survey_rank(angles, sines, results, n, survey->request.rtol, one->worst);
        }
    }
}

/* Tiles are handed out in order, so the earliest that faults is always reached. `fault_tile` keeps
 * a later one from taking its place, which would make the input depend on timing. */
static void merge(Surveyed *into, const Surveyed *from, guint tile, guint *fault_tile) {
    for (int kind = 0; kind < WORST_KINDS; kind++)
        into->worst[kind] = MAX(into->worst[kind], from->worst[kind]);
    if (from->faulted && (!into->faulted || tile < *fault_tile)) {
        into->faulted = true;
        into->fault_input = from->fault_input;
        *fault_tile = tile;
    }
}

void survey_on_cpu(const Survey *survey, Surveyed *solutions, size_t count) {
    g_autofree guint *fault_tiles = g_new0(guint, count);
    guint next = 0;
#pragma omp parallel
    for (bool working = count > 0; working;) {
        g_autofree Surveyed *own = NULL;
        guint tile;
#pragma omp critical(survey)
        {
            own = g_memdup2(solutions, count * sizeof *own);
            tile = next++;
        }
        working = false;
        for (size_t i = 0; i < count && tile < survey->tiles->len; i++)
            working |= !own[i].faulted;
        if (!working)
            break;
        survey_tile(survey, g_array_index(survey->tiles, Tile, tile), own, count);
#pragma omp critical(survey)
        for (size_t i = 0; i < count; i++)
            merge(&solutions[i], &own[i], tile, &fault_tiles[i]);
        if (survey->request.progress && omp_get_thread_num() == 0)
            survey->request.progress("sweeping", (double)tile / survey->tiles->len);
    }
}
