/* A sweep's record to and from its JSON object. docs/results.md gives the fields. */
#pragma once

#include "harness/results/field.h"
#include "harness/results/sweep_record.h"

/* The words for each enumeration, in the order of its values. Each list ends with NULL. */
extern const char *const LIMIT_KIND_NAMES[];
extern const char *const DISSENT_NAMES[];
extern const char *const CAUSE_KEYS[];
extern const char *const LIMIT_ROLE_NAMES[];
extern const char *const DOCUMENTED_KIND_NAMES[];
extern const char *const TABLE_KIND_NAMES[];
extern const char *const METHOD_KIND_NAMES[];
extern const char *const REFERENCE_NAMES[]; /* by SweepRecord.mpfr */

/* The members that name and define a method, which the objects of sweeps and costs both have. */
void method_put_json(json_t *json, const Method *method);
Method *method_from_json(Field sweep);

/* NULL where there is none. */
json_t *parameter_json(Parameter parameter);

json_t *range_json(Format format, Range range);
Range range_from_json(Field field, const Type *type);

/* The count is 0 where the field is absent. */
Shard shard_from_json(Field field, unsigned most);

json_t *record_to_json(const SweepRecord *record);

/* NULL where the field's reading has failed. */
SweepRecord *record_from_json(Field sweep);
