/* A line of text as words, numbers and marks. */
#pragma once

#include "harness/data/cell.h"

/* A blank past the end. */
static inline char char_at(Slice text, size_t index) {
    return index < text.size ? text.start[index] : ' ';
}

/* Takes the next word, or single mark such as a bracket, from a line. False at its end. What NumPy
 * and PyTorch print around a value is left out: "tensor", "np.float32", "device='cuda:0'". */
bool word_take(Slice *line, bool decimal_commas, Slice *word);
bool word_is_mark(Slice word);
