#include "eval/chart.h"

#include <math.h>

/* The page, in points. The legend is to the right of the frame, and widens the page. */
enum {
    LEFT = 46,
    TOP = 30,
    WIDTH = 290,
    HEIGHT = 216,
    BOTTOM = 52,
    MARGIN = 12,
    KEY_WIDTH = 28,
    KEY_HEIGHT = 12,
    KEYS_A_COLUMN = HEIGHT / KEY_HEIGHT,
    LABEL_ROOM = 190,
    TICK_ROOM = 22,
    MOST_MARKERS = 25, /* on one line */
};

static const lk_lettering LABEL = {.size = 9, .room = LABEL_ROOM};
static const lk_stroke FRAME = {.width = 0.7}, GRID = {.colour = 0xDDDDDD, .width = 0.5},
                       FAINT = {.colour = 0xAAAAAA, .width = 0.5}, BOLD = {.width = 2};

/* From Okabe and Ito's palette, which suits colour-blind readers. */
static const uint32_t colours[] = {0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7,
                                   0xE69F00, 0x56B4E9, 0x555555};

static const double dashes[][4] = {{}, {5, 2, 5, 2}, {1.2, 1.8, 1.2, 1.8}, {6, 2, 1.2, 2}};

static const struct {
    int corners;
    double radius, turn; /* the first corner is `turn` of a circle from the top */
    double waist;        /* every other corner is this much nearer */
} markers[] = {{24, 2.7, 0, 1}, {4, 3.4, 0.125, 1}, {3, 3.7, 0, 1},
               {4, 3.4, 0, 1},  {3, 3.7, 0.5, 1},   {10, 4.2, 0, 0.45}};

typedef struct {
    lk_stroke stroke;
    size_t marker;
    bool hollow;
} style;

static style style_of(const lk_series *series, size_t n)
{
    if (series->bold)
        return (style){.stroke = BOLD};
    style s = {{.colour = colours[n % G_N_ELEMENTS(colours)], .width = 1.2},
               .marker = n % G_N_ELEMENTS(markers),
               .hollow = (n + n / G_N_ELEMENTS(markers)) % 2};
    size_t dash = (n + n / (2 * G_N_ELEMENTS(markers))) % G_N_ELEMENTS(dashes);
    memcpy(s.stroke.dashes, dashes[dash], sizeof s.stroke.dashes);
    return s;
}

static void draw_marker(const lk_pen *pen, style s, lk_point at)
{
    lk_point corners[24];
    int count = markers[s.marker].corners;
    for (int n = 0; n < count; n++) {
        double angle = 2 * G_PI * (markers[s.marker].turn + (double)n / count);
        double radius = markers[s.marker].radius * (n % 2 ? markers[s.marker].waist : 1);
        corners[n] = (lk_point){at.x + radius * sin(angle), at.y - radius * cos(angle)};
    }
    s.stroke.width = 0.9;
    lk_pen_shape(pen, &s.stroke, s.hollow ? 0xFFFFFF : s.stroke.colour, corners, (size_t)count);
}

typedef struct {
    double low, high, step; /* a logarithmic scale has no step */
} scale;

static scale scale_of(const lk_chart *chart, const lk_axis *axis)
{
    if (axis->logarithmic)
        return (scale){chart->series->x[0] / 1.2, chart->series->x[chart->points - 1] * 1.2, 0};
    double most = MAX(axis->most, 1e-6), unit = pow(10, floor(log10(most / 8)));
    double step = unit * (most <= 16 * unit ? 2 : most <= 40 * unit ? 5 : 10);
    return (scale){0, step * ceil(most / step - 1e-9), step};
}

static double share(scale s, double value)
{
    return s.step ? value / s.high : log(value / s.low) / log(s.high / s.low);
}

static void draw_tick(const lk_pen *pen, scale s, double value, bool vertical)
{
    char format[8], text[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, "%%.%df", s.step ? (int)ceil(-log10(s.step) - 1e-9) : 0);
    g_ascii_formatd(text, sizeof text, format, value);
    double x = LEFT + WIDTH * share(s, value), y = TOP + HEIGHT * (1 - share(s, value));
    lk_lettering lettering = {.size = 9, .align = vertical ? 1 : 0.5, .room = LABEL_ROOM};
    if (vertical) {
        lk_pen_line(pen, &GRID, (lk_point[]){{LEFT, y}, {LEFT + WIDTH, y}}, 2);
        lk_pen_text(pen, lettering, (lk_point){LEFT - 5, y}, text);
    } else {
        lk_pen_line(pen, &GRID, (lk_point[]){{x, TOP}, {x, TOP + HEIGHT}}, 2);
        lk_pen_text(pen, lettering, (lk_point){x, TOP + HEIGHT + 10}, text);
    }
}

static void draw_ticks(const lk_pen *pen, const lk_chart *chart, scale s, bool vertical)
{
    for (int n = 0; s.step && n * s.step < s.high + s.step / 2; n++)
        draw_tick(pen, s, n * s.step, vertical);
    double free_from = 0;
    for (size_t n = 0; !s.step && n < chart->points; n++)
        if (WIDTH * share(s, chart->series->x[n]) >= free_from) {
            draw_tick(pen, s, chart->series->x[n], vertical);
            free_from = WIDTH * share(s, chart->series->x[n]) + TICK_ROOM;
        }
}

static void draw_frame(const lk_pen *pen, const lk_chart *chart, double page_width)
{
    static const lk_point frame[] = {{LEFT, TOP},
                                     {LEFT + WIDTH, TOP},
                                     {LEFT + WIDTH, TOP + HEIGHT},
                                     {LEFT, TOP + HEIGHT},
                                     {LEFT, TOP}};
    draw_ticks(pen, chart, scale_of(chart, &chart->x), false);
    draw_ticks(pen, chart, scale_of(chart, &chart->y), true);
    lk_pen_line(pen, &FRAME, frame, G_N_ELEMENTS(frame));

    lk_lettering centred = {.size = 11, .align = 0.5, .room = page_width - 2 * MARGIN};
    double half = lk_pen_text_width(pen, centred, chart->title) / 2, middle = LEFT + WIDTH / 2.0;
    lk_pen_text(pen, centred, (lk_point){MAX(middle, MARGIN + half), TOP / 2.0}, chart->title);
    centred.size = 10;
    lk_pen_text(pen, centred, (lk_point){middle, TOP + HEIGHT + 25}, chart->x.title);
    centred.upward = true;
    lk_pen_text(pen, centred, (lk_point){10, TOP + HEIGHT / 2.0}, chart->y.title);
    if (chart->note)
        lk_pen_text(pen, (lk_lettering){.size = 8, .align = 0.5, .room = WIDTH + LEFT},
                    (lk_point){middle, TOP + HEIGHT + 41}, chart->note);
}

static void draw_series(const lk_pen *pen, const lk_chart *chart, size_t n)
{
    const lk_series *series = &chart->series[n];
    scale x = scale_of(chart, &chart->x), y = scale_of(chart, &chart->y);
    g_autofree lk_point *points = g_new(lk_point, chart->points);
    for (size_t i = 0; i < chart->points; i++)
        points[i] = (lk_point){LEFT + WIDTH * share(x, series->x[i]),
                               TOP + HEIGHT * (1 - share(y, series->y[i]))};
    style s = style_of(series, n);
    lk_pen_line(pen, series->label ? &s.stroke : &FAINT, points, chart->points);
    for (size_t i = 0; series->label && i < chart->points;
         i += 1 + (chart->points - 1) / MOST_MARKERS)
        draw_marker(pen, s, points[i]);
}

/* Returns where the legend ends. */
static double draw_legend(const lk_pen *pen, const lk_chart *chart)
{
    double left = 0, right = LEFT + WIDTH;
    for (size_t n = 0, keys = 0; n < chart->count; n++) {
        const char *label = chart->series[n].label;
        if (!label)
            continue;
        if (keys % KEYS_A_COLUMN == 0)
            left = right + MARGIN;
        double y = TOP + KEY_HEIGHT * (0.5 + (double)(keys++ % KEYS_A_COLUMN));
        style s = style_of(&chart->series[n], n);
        lk_pen_line(pen, &s.stroke, (lk_point[]){{left, y}, {left + KEY_WIDTH, y}}, 2);
        draw_marker(pen, s, (lk_point){left + KEY_WIDTH / 2.0, y});
        lk_pen_text(pen, LABEL, (lk_point){left + KEY_WIDTH + 5, y}, label);
        right = MAX(right, left + KEY_WIDTH + 5 + lk_pen_text_width(pen, LABEL, label));
    }
    return right;
}

/* Found by drawing the legend on a page that is thrown away. */
static double page_width(const lk_chart *chart)
{
    lk_pen pen = lk_pen_start(LK_PNG, 1, 1);
    double width = ceil(draw_legend(&pen, chart)) + MARGIN;
    [[maybe_unused]] g_autoptr(GString) page = lk_pen_finish(&pen, nullptr);
    return width;
}

GString *lk_chart_draw(const lk_chart *chart, lk_page_format format, lk_error *error)
{
    double width = page_width(chart);
    lk_pen pen = lk_pen_start(format, width, TOP + HEIGHT + BOTTOM);
    draw_frame(&pen, chart, width);
    for (size_t n = 0; n < chart->count; n++)
        draw_series(&pen, chart, n);
    draw_legend(&pen, chart);
    return lk_pen_finish(&pen, error);
}
