/* Sweeps solutions over an exercise's range. The reference is computed once for them all. */
#pragma once

#include "harness/jobs/grader/solution.h"
#include "harness/sweep/plan.h"

/* The worst absolute error, and the worst that is left of an error after an rtol. */
enum { WORST_ABSOLUTE, WORST_EXCESS, WORST_KINDS };

typedef struct {
    Solution *solution;
    uint64_t worst[WORST_KINDS]; /* see solution_rank; 0 before any input */
    bool faulted;                /* on the CPU; the sweep of this solution ended there */
    float fault_input;
} Surveyed;

typedef struct {
    uint64_t samples, seed; /* as in SweepRequest */
    double rtol;
    Progress progress; /* may be NULL */
} SurveyRequest;

typedef struct {
    const Exercise *exercise;
    SurveyRequest request;
    GArray *tiles; /* Tile; none is mirrored */
    uint64_t points;
    bool exhaustive;
} Survey;

Survey *survey_new(const Exercise *exercise, const SurveyRequest *request);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* Each raises the ranks of `count` solutions by what it finds. The two give the same ranks. */
void survey_on_cpu(const Survey *survey, Surveyed *solutions, size_t count);

/* The solutions must be assembled. A card does not notice stray reads. */
bool survey_on_gpu(const Survey *survey, const Gpu *gpu, Surveyed *solutions, size_t count,
                   GError **error);

/* Raises `worst` by these results. */
void survey_rank(const float *angles, const double *sines, const float *results, size_t count,
                 double rtol, uint64_t worst[WORST_KINDS]);
