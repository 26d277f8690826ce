#include "harness/data/words.h"

#define MARKS " \t,;|=:()[]{}<>\"'"
#define WRAPPERS " tensor array float float16 float32 float64 bfloat16 int32 int64 "
#define ATTRIBUTES " device dtype shape grad_fn requires_grad "

/* Where the first mark from `index` on is. */
static size_t next_mark(Slice text, size_t index) {
    for (char c; g_ascii_isalnum(c = char_at(text, index)) || c == '.' || !c ||
                 !(strchr(MARKS, c) || (c == '-' && char_at(text, index + 1) == '>'));)
        index++;
    return index;
}

bool word_is_mark(Slice word) {
    return word.size == 1 && next_mark(word, 0) == 0;
}

/* A word goes on past a mark in 12:00:01, cuda:0, sin(x), nan(ind), and perhaps 0,5. */
static size_t word_size(Slice line, bool decimal_commas) {
    for (size_t size = next_mark(line, 0);;) {
        const char mark = char_at(line, size);
        if (size == 0 || (mark != ':' && mark != ',' && mark != '('))
            return size;
        const Slice more = {line.start + size + 1, next_mark(line, size + 1) - size - 1};
        const size_t end = size + 1 + more.size;
        const bool time = g_ascii_isdigit(*line.start) && g_ascii_isdigit(char_at(more, 0)) &&
                          g_ascii_isdigit(char_at(more, 1));
        if (mark == ':' && (time || slice_among((Slice){line.start, size}, " cuda ")))
            size = end;
        else if (mark == '(' && char_at(line, end) == ')' && !cell_is_number(more) &&
                 !cell_is_hole(more))
            return end + 1;
        else
            return mark == ',' && decimal_commas && cell_is_number((Slice){line.start, end}) ? end
                                                                                             : size;
    }
}

bool word_take(Slice *line, bool decimal_commas, Slice *word) {
    while ((*line = slice_trimmed(*line)).size) {
        const size_t size = word_size(*line, decimal_commas);
        *word = (Slice){line->start + (!size && *line->start == '-'), MAX(size, 1)}; /* "->" */
        *line = slice_after(*line, slice_through(*line, *word).size);
        const char *dot = memrchr(word->start, '.', word->size);
        if (char_at(*line, 0) == '(' &&
            slice_among(slice_after(*word, dot ? (size_t)(dot + 1 - word->start) : 0), WRAPPERS))
            continue;
        if (char_at(*line, 0) != '=' || g_ascii_isdigit(char_at(*line, 1)) ||
            !slice_among(*word, ATTRIBUTES))
            return true;
        for (int depth = 0; line->size && (depth || !strchr(" ,)", *line->start));) {
            depth += (*line->start == '(') - (*line->start == ')');
            *line = slice_after(*line, 1);
        }
    }
    return false;
}
