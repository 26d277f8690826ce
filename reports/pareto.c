/* Accuracy against speed. The data are decimal logarithms; labels are placed in pixels. */
#include "reports/sections.h"
#include "reports/speeds.h"

/* The margins of plots/style.gp, and the room that a label's letters take. */
enum { LEFT = 66, RIGHT = 14, BOTTOM = 50, TOP = 12, LETTER = 6, LINE = 14, DOT = 6 };

static const unsigned OTHER_COLOUR = 0x8A929C;

typedef struct {
    double x, y, half_width, half_height;
} Box;

typedef struct {
    int width, height;
    double x0, x1, y0, y1;
    GArray *taken;           /* of Box */
    double x_scale, y_scale; /* pixels a decade */
} Canvas;

static double point_x(const Point *point) {
    return CLAMP(log10(point->rate), -3, 6);
}

/* An unbounded error is held at the top of the scale, and none at all at its foot. */
static double point_y(const Point *point) {
    return CLAMP(log10(point->error), -18, 1);
}

typedef enum { PRIORITY_LEAD, PRIORITY_FRONT, PRIORITY_OTHER } Priority;

static Priority priority_of(const Point *point) {
    if (point->cost->entry->lead || point->cost->own)
        return PRIORITY_LEAD;
    return point->front ? PRIORITY_FRONT : PRIORITY_OTHER;
}

static Box dot_box(const Canvas *canvas, const Point *point) {
    return (Box){(point_x(point) - canvas->x0) * canvas->x_scale,
                 (point_y(point) - canvas->y0) * canvas->y_scale, DOT, DOT};
}

static bool is_free(const Canvas *canvas, Box box) {
    FOR_EACH_VALUE(const Box, other, canvas->taken) {
        if (fabs(box.x - other->x) < box.half_width + other->half_width &&
            fabs(box.y - other->y) < box.half_height + other->half_height)
            return false;
    }
    return box.x > box.half_width && box.x + box.half_width < canvas->width - LEFT &&
           box.y > box.half_height && box.y + box.half_height < canvas->height - BOTTOM;
}

/* Puts the label in the nearest free place, with a line to its dot where that is not adjacent. */
static void write_label(Canvas *canvas, GString *data, const Point *point, const char *label) {
    static const int SIDES[][2] = {{1, 0},  {-1, 0},  {0, -1}, {0, 1},
                                   {-1, 1}, {-1, -1}, {1, 1},  {1, -1}};
    const Box dot = dot_box(canvas, point);
    for (int gap = DOT + 1; gap < 5 * LINE; gap += LINE / 2) {
        for (size_t i = 0; i < G_N_ELEMENTS(SIDES); i++) {
            const double dx = gap * SIDES[i][0], dy = gap * SIDES[i][1];
            Box box = {0, 0, LETTER * (double)strlen(label) / 2 + 3, LINE / 2.0};
            box.x = dot.x + dx + SIDES[i][0] * box.half_width;
            box.y = dot.y + dy + SIDES[i][1] * box.half_height;
            if (!is_free(canvas, box))
                continue;
            g_array_append_val(canvas->taken, box);
            const bool apart = gap > DOT + 1;
            g_string_append_printf(
                data, "%.4f %.4f %.4f %.4f %.4f %.4f \"%s\"\n", point_x(point), point_y(point),
                apart * dx / canvas->x_scale, apart * dy / canvas->y_scale,
                canvas->x0 + box.x / canvas->x_scale, canvas->y0 + box.y / canvas->y_scale, label);
            return;
        }
    }
}

/* gnuplot gets the catalogue's names only. Other methods go by a number, which the legend gives. */
static bool is_numbered(const Point *point) {
    const Method *method = point->cost->entry->method;
    return !method_is_listed_as(method, method->name);
}

static Text label_of(const GArray *points, const Point *point) {
    guint number = 0;
    FOR_EACH_VALUE(const Point, other, points)
        number += other <= point && is_numbered(other);
    return is_numbered(point) ? text_printf("yours %u", number)
                              : text_printf("%s", point->cost->entry->method->name);
}

/* Ends a block of data. A row that is not drawn keeps it from being empty. */
static void end_block(GString *data) {
    g_string_append(data, "NaN NaN 0 0 NaN NaN -\n\n\n");
}

/* The front is a staircase, which labels keep clear of. */
static void write_front(Canvas *canvas, GString *data, const GArray *points, const Unit *unit) {
    const Point *last = NULL;
    FOR_EACH_VALUE(const Point, point, points) {
        if (!point->front || point->unit != unit)
            continue;
        const Box from = dot_box(canvas, last ? last : point), to = dot_box(canvas, point);
        const Box step[] = {{(from.x + to.x) / 2, from.y, fabs(from.x - to.x) / 2, 0},
                            {to.x, (from.y + to.y) / 2, 0, fabs(from.y - to.y) / 2}};
        g_array_append_vals(canvas->taken, step, G_N_ELEMENTS(step));
        g_string_append_printf(data, "%.4f %.4f\n", point_x(point), point_y(point));
        last = point;
    }
    if (last)
        g_string_append_c(data, '\n');
}

static void write_dots(Canvas *canvas, GString *data, const GArray *points, bool ranked) {
    FOR_EACH_VALUE(const Point, point, points) {
        const unsigned hidden = pick_colour(point->cost->entry);
        if (!ranked && hidden)
            g_string_append_printf(data, "%.4f %.4f %.5f %u\n", point_x(point), point_y(point),
                                   2 * DOT / canvas->x_scale, hidden);
        if (point->ranked != ranked)
            continue;
        const Box box = dot_box(canvas, point);
        g_array_append_val(canvas->taken, box);
        const bool strong = priority_of(point) != PRIORITY_OTHER;
        g_string_append_printf(data, "%.4f %.4f %.5f %u\n", point_x(point), point_y(point),
                               (strong ? DOT : DOT - 2) / canvas->x_scale,
                               strong ? point->cost->entry->pen.colour : OTHER_COLOUR);
    }
    end_block(data);
}

static void add_chart(const Page *page, GString *out, const GArray *points, bool wide) {
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(Box));
    Canvas canvas = {wide ? WIDE : NARROW, 520, INFINITY, -INFINITY, INFINITY, -INFINITY,
                     .taken = taken};
    g_autoptr(GString) data = g_string_new(NULL);
    FOR_EACH_VALUE(const Point, point, points) {
        canvas.x0 = fmin(canvas.x0, point_x(point) - 0.15);
        canvas.x1 = fmax(canvas.x1, point_x(point) + 0.2);
        canvas.y0 = fmin(canvas.y0, floor(point_y(point) - 0.7));
        canvas.y1 = fmax(canvas.y1, ceil(point_y(point) + 0.7));
    }
    canvas.x_scale = (canvas.width - LEFT - RIGHT) / (canvas.x1 - canvas.x0);
    canvas.y_scale = (canvas.height - BOTTOM - TOP) / (canvas.y1 - canvas.y0);
    for (const Unit *unit = UNITS; unit < UNITS + UNIT_COUNT; unit++)
        write_front(&canvas, data, points, unit);
    end_block(data);
    write_dots(&canvas, data, points, true);
    write_dots(&canvas, data, points, false);
    /* The leads choose their places first. A narrow chart has no room for the last priority. */
    for (Priority priority = PRIORITY_LEAD; priority <= (wide ? PRIORITY_OTHER : PRIORITY_FRONT);
         priority++)
        FOR_EACH_VALUE(const Point, point, points)
            if (priority_of(point) == priority)
                write_label(&canvas, data, point, label_of(points, point).text);
    end_block(data);
    g_autofree char *variables = g_strdup_printf("x0 = %.4f; x1 = %.4f; y0 = %g; y1 = %g",
                                                 canvas.x0, canvas.x1, canvas.y0, canvas.y1);
    charts_add(page->charts, out,
               &(Chart){"pareto", canvas.width, canvas.height, variables, data->str,
                        "Error against throughput"});
}

/* Names the numbered points, and says why a point is hollow. */
static void write_legend(GString *out, const GArray *points) {
    FOR_EACH_VALUE(const Point, point, points) {
        const Entry *entry = point->cost->entry;
        if (!is_numbered(point) && point->ranked)
            continue;
        html_printf(out, "<p class=\"%s\">", point->cost->other_card ? "notice" : "notes");
        html_swatch(out, entry->pen);
        if (is_numbered(point))
            html_printf(out, "<b>%s</b>: ", label_of(points, point).text);
        html_distinct_name(out, entry);
        if (point->cost->record->estimated_for)
            html_text(out, " (its speed is an estimate)");
        else if (point->cost->other_card)
            html_printf(out,
                        " (hollow: timed on another card, the %s, so its speed does not compare)",
                        card_name(point->cost->run));
        if (!entry->paired)
            html_printf(out, " (hollow: its error is over %s)", text_range(entry->best->near).text);
        g_string_append(out, "</p>\n");
    }
}

void section_pareto(const Page *page, GString *out) {
    g_autoptr(GArray) points = speed_points(page->dataset);
    if (points->len == 0)
        return;
    g_autoptr(Grid) grid = grid_front(page->dataset);
    g_autoptr(GString) chart = g_string_new(NULL);
    g_autoptr(GString) caption = g_string_new(NULL);
    html_picker(chart, page->dataset);
    write_legend(chart, points);
    add_chart(page, chart, points, true);
    add_chart(page, chart, points, false);
    html_template(caption, "pareto");
    g_autofree char *title = g_strconcat("On the ", card_name(page->dataset->card), NULL);
    html_template(out, "figure", "class", "large", "title", title, "chart", chart->str, "caption",
                  caption->str);
    html_grid(out, grid);
}
