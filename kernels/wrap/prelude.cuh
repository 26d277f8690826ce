// What every method sees before its own headers.
#pragma once

#include <cmath>
