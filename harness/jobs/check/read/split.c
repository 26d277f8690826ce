#include "harness/jobs/check/read/split.h"

#define MARKS " \t,;|=:()[]{}<>\"'"
#define WRAPPERS " tensor array float float16 float32 float64 bfloat16 int32 int64 "
#define ATTRIBUTES " device dtype shape grad_fn requires_grad "

static const struct {
    const char *words;
    Meaning meaning;
} VOCABULARY[] = {
    {" sin sinf sine sines hsin sind sinpi sinpif ", 1 << FN_SIN | MEANS_OUTPUT},
    {" cos cosf cosine cosines hcos cosd cospi cospif ", 1 << FN_COS | MEANS_OUTPUT},
    {" rad radians ", 1 << (FN_COUNT + UNIT_RAD)},
    {" deg degs degrees sind cosd ", 1 << (FN_COUNT + UNIT_DEG)},
    {" sinpi sinpif cospi cospif ", 1 << (FN_COUNT + UNIT_HALFTURN)},
    {" x xs in input inputs angle angles theta arg argument deg degrees rad radians ", MEANS_INPUT},
    {" y ys out output outputs result results got actual cpu gpu ", MEANS_OUTPUT},
    {" want wanted expected desired ref reference golden ", MEANS_OUTPUT | MEANS_REFERENCE},
    {" i n id idx index row tid thread unnamed ", MEANS_INDEX},
};

Meaning text_meaning(Slice text) {
    const bool degrees = memmem(text.start, text.size, "°", 2) || slice_among(text, " degree ");
    Meaning meaning = degrees ? 1 << (FN_COUNT + UNIT_DEG) : 0;
    Meaning open = ~0U;
    for (size_t size = 0; text.size; text = slice_after(text, MAX(size, 1))) {
        for (size = 0; size < text.size && g_ascii_isalpha(text.start[size]);)
            size++;
        for (size_t i = 0; size && i < G_N_ELEMENTS(VOCABULARY); i++)
            if (slice_among((Slice){text.start, size}, VOCABULARY[i].words))
                meaning |= VOCABULARY[i].meaning & open;
        open = size ? MEANS_FUNCTION | MEANS_UNIT : open;
    }
    return meaning;
}

static char char_at(Slice text, size_t index) {
    return index < text.size ? text.start[index] : ' ';
}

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

static void split_labelled(Slice line, bool decimal_commas, Cells *cells) {
    Slice label = {line.start, 0};
    for (Slice word; cells->count < CELL_LIMIT && word_take(&line, decimal_commas, &word);) {
        const char next = char_at(slice_trimmed(line), 0);
        const size_t last = cells->count - 1;
        if (word_is_mark(word))
            continue;
        if (cell_is_number(word)) {
            cells->texts[cells->count] = word;
            cells->labels[cells->count++] = label;
            cells->filled++;
            cells->bracketed = 2 * cells->bracketed + (next == ')');
            label.size = 0;
            continue;
        }
        /* The "deg" of "90 deg" belongs to its number, but not that of "i: 3 deg: 90". */
        if (cells->count && !label.size && next != '=' &&
            !(next == ':' && cells->labels[last].size) &&
            cell_is_number(slice_through(cells->texts[last], word)))
            cells->texts[last] = slice_through(cells->texts[last], word);
        else
            label = word;
        cells->filled += !strchr("=:([", next);
    }
}

/* Gives the cell that *rest begins with, less its quotes, and leaves *rest at the separator. */
static Slice take_cell(Slice *rest, Splitter splitter) {
    const char *text = rest->start;
    const bool quoted = rest->size && *text == '"';
    size_t size = 0;
    for (bool inside = false; size < rest->size; size++) {
        inside ^= quoted && text[size] == '"';
        const char c = text[size] == '\t' && splitter.separator == ' ' ? ' ' : text[size];
        if (c == splitter.separator && !inside &&
            !(splitter.decimal_commas && g_ascii_isdigit(char_at(*rest, size + 1))))
            break;
    }
    *rest = slice_after(*rest, size);
    const Slice cell = slice_trimmed((Slice){text, size});
    if (cell.size >= 2 && (quoted || *text == '\'') && cell.start[cell.size - 1] == *text)
        return slice_trimmed((Slice){cell.start + 1, cell.size - 2});
    return cell;
}

void line_split(Slice line, Splitter splitter, Cells *cells) {
    cells->count = cells->filled = cells->bracketed = 0;
    if (!splitter.separator) {
        split_labelled(line, splitter.decimal_commas, cells);
        return;
    }
    for (size_t c = 0; c < CELL_LIMIT && line.size; c++) {
        line = slice_after(line, c > 0);
        while (line.size &&
               (*line.start == ' ' || (*line.start == '\t' && splitter.separator != '\t')))
            line = slice_after(line, 1);
        const Slice cell = cells->texts[c] = take_cell(&line, splitter);
        cells->filled += cell.size > 0;
        cells->count = cell.size ? c + 1 : cells->count;
    }
}
