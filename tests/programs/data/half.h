#pragma once

#define HALF(x) ((x) / 2)
