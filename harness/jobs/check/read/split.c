#include "harness/jobs/check/read/split.h"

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
    {" y ys out output outputs result results code got actual cpu gpu ", MEANS_OUTPUT},
    {" want wanted expected desired ref reference golden ", MEANS_OUTPUT | MEANS_REFERENCE},
    {" i n id idx index row tid thread unnamed ", MEANS_INDEX},
    {" err error diff ulp ulps time ms us ns ", MEANS_STATISTIC},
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
        open = size ? MEANS_FUNCTION | MEANS_UNIT | MEANS_STATISTIC : open;
    }
    return meaning & MEANS_STATISTIC ? meaning & ~MEANS_OUTPUT : meaning;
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
