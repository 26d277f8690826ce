/* The colour and the dashes of each method. */
#include "harness/compile/catalogue.h"
#include "reports/dataset.h"

/* Okabe and Ito's colours. Neighbours differ in dash too, since they often share a level. */
static const Pen MAIN_PENS[MAIN_PEN_COUNT] = {{0xE69F00, 0, 0}, {0x56B4E9, 0, 0}, {0xD55E00, 0, 0},
                                              {0x0072B2, 0, 0}, {0x009E73, 3, 1}, {0xCC79A7, 1, 1}};

/* From Paul Tol's muted scheme. The two counts share no factor, so 35 pens differ. */
static const unsigned OTHER_COLOURS[] = {0x332288, 0x999933, 0x882255, 0x44AA99,
                                         0x222222, 0xAA4499, 0x117733};
static const int OTHER_DASHES[][2] = {{0, 0}, {4, 2}, {1, 1}, {7, 2}, {2, 2}};

/* A main method has the same pen in every report, whatever the order of the files. */
static const Pen *main_pen(const Method *method) {
    guint mains = 0;
    FOR_EACH(const Method, listed, catalogue()) {
        if (listed->main && mains < MAIN_PEN_COUNT && method_is_listed_as(method, listed->name))
            return &MAIN_PENS[mains];
        mains += listed->main;
    }
    return NULL;
}

void dataset_choose_pens(Dataset *dataset) {
    size_t others = 0;
    FOR_EACH(Entry, entry, dataset->entries) {
        const Entry *first = dataset->entries->pdata[0];
        for (guint j = 1; !same_method(first->method, entry->method); j++)
            first = dataset->entries->pdata[j];
        if (first != entry) {
            entry->pen = first->pen;
        } else if (main_pen(entry->method)) {
            entry->pen = *main_pen(entry->method);
        } else {
            const int *dash = OTHER_DASHES[others % G_N_ELEMENTS(OTHER_DASHES)];
            entry->pen =
                (Pen){OTHER_COLOURS[others++ % G_N_ELEMENTS(OTHER_COLOURS)], dash[0], dash[1]};
        }
    }
}
