/* Tolerances as readable text, on stdout. */
#pragma once

#include "harness/jobs/grader/tolerance/audit.h"
#include "harness/jobs/grader/tolerance/threshold.h"

void print_tolerance(const GraderRecord *record);
void print_audit(const Exercise *exercise, const Audit *audit);
void print_thresholds(SweepSeries series, const Thresholds *thresholds);
void print_method_audit(const MethodAudit *audit);
