/* The page of `grade --html`: a class at a glance. */
#pragma once

#include "harness/jobs/grader/gradebook.h"

char *class_html(const Gradebook *book);
