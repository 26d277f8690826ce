/* An exercise: a folder of settings, right and wrong solutions, and stored tests. */
#pragma once

#include "harness/compile/method.h"
#include "harness/jobs/grader/source.h"
#include "harness/results/range.h"

#define DEFAULT_EXERCISE "degrees"
#define SETTINGS_FILE "exercise.ini"
#define TESTS_FILE "tests.json"

enum { SETTINGS_FORMAT = 1, MOST_TABLE_ANGLES = 1 << 16 };

/* Solutions are compiled for the T4. */
enum { EXERCISE_ARCH = 75 };

#define BINARY32 (TYPES[TYPE_F32].format)

typedef struct {
    char *name;   /* the folder as it was given, or the name of a shipped exercise */
    bool shipped; /* built into the program */

    int format; /* of the settings */
    char *kernel, *table;
    int table_size;
    Target target;
    Range range;
    double table_error;
    int n, threads;

    Method *method;             /* stands for any solution in a sweep */
    float *entries;             /* the correctly rounded table */
    GPtrArray *accept, *reject; /* Source, by name */
    GPtrArray *sources;         /* Source: those, then the headers that lie beside them */
    GPtrArray *skipped;         /* the names of what else lies there, such as "accept/floor.cpp" */
} Exercise;

/* Opens the folder `name`, or else the shipped exercise of that name; for NULL, the default. */
Exercise *exercise_open(const char *name, GError **error);
void exercise_free(Exercise *exercise);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exercise, exercise_free)

/* Fills the settings from the text of their file. */
bool exercise_read_settings(Exercise *exercise, const Source *file, GError **error);

/* Reads a file of the folder, such as TESTS_FILE. */
Source *exercise_file(const Exercise *exercise, const char *name, size_t limit, GError **error);
bool exercise_has_file(const Exercise *exercise, const char *name);

/* Copies a shipped exercise into a folder that is new or empty. */
bool exercise_copy(const Exercise *exercise, const char *folder, GError **error);

/* "accept/floor.cu", for one of the exercise's sources. */
char *exercise_relative_name(const Source *source);

/* An angle in steps of the table, and back. */
double exercise_steps(const Exercise *exercise, double angle);
double exercise_angle(const Exercise *exercise, double steps);

/* The entry that a whole number of steps wraps to. */
int exercise_wrap(const Exercise *exercise, double steps);

/* The sine of an angle, to 2^-49 of itself. */
double exercise_sine(const Exercise *exercise, float angle);
