/* The checks of what host code asked of the CUDA runtime. */
#pragma once

#include "harness/jobs/grader/run/observe.h"

Mark judge_launch(const Observations *seen, Check check);
Mark judge_results(const Observations *seen, Check check);
Mark judge_host(const Observations *seen, Check check);

/* A failure of host code, which is about an event or else about the end of the run. It is unseen if
 * something that sinescope lacked may be its cause. */
Mark host_failure(const Observations *seen, const Observation *run, const HostEvent *event,
                  const char *format, ...) G_GNUC_PRINTF(4, 5);

/* The mark for something that never came, where that is not the fault to name: the run was in
 * doubt, or another mistake ended it. MARK_NONE otherwise. */
Mark host_excuse(const Observation *run);
