/* A log may hold the rows of several programs or functions, told apart by their words: "libm sin"
 * and "mine sin", or "sin" and "cos". */
#pragma once

#include "harness/jobs/check/read/names.h"

/* Where a line may name its function: as in "sin(1) = ...", or in its first cell. */
enum { NAMED_BY_CALL = 1, NAMED_FIRST = 2 };

typedef struct {
    char words[256]; /* each ends with a blank; verdicts such as "ok" are left out */
    Slice line;
    Slice subject; /* the word in such a place, if there is one */
    int place;     /* which; else 0 */
} Tag;

void tag_read(Slice line, Tag *tag);

/* Whether it names another function, such as sqrt, in one of the `places` where rows of its text
 * name a sine or cosine. */
bool tag_is_foreign(const Tag *tag, int places);

static inline bool tag_equal(const Tag *a, const Tag *b) {
    return g_ascii_strcasecmp(a->words, b->words) == 0;
}

/* The different tags of a text's rows. All zero is none. */
typedef struct {
    Tag first[MOST_OUTPUTS]; /* each from the first row that has it */
    size_t count;
    Tag last;                   /* that was new */
    Slice inputs[MOST_OUTPUTS]; /* of those rows */
    Meaning kind;               /* of the first */
    bool same_input;            /* two begin at the same input */
    bool other_kinds;           /* some tag names another function, unit or type */
    bool too_many;
} Tags;

/* Counts the tag of a row with this input. Fails for a row of totals, and for too many kinds. */
bool tags_add(Tags *tags, const Tag *tag, Slice input, GError **error);

/* Whether each tag is an output of its own. That is so if they are of different kinds, or two begin
 * at the same input. Otherwise they only name the rows, as "case a" and "case b" do. */
bool tags_are_outputs(const Tags *tags);

/* The words of one that not all the others have. */
char *tags_name(const Tags *tags, size_t index);
