/* A line chart. Its lines differ in marker and dash as well as colour, so it reads in grey. */
#pragma once

#include "eval/pen.h"

typedef struct {
    const char *label; /* NULL for a faint line in the background, with no key in the legend */
    const double *x, *y;
    bool bold;
} lk_series;

typedef struct {
    const char *title;
    double most;      /* it runs from 0 to a round number no less than this... */
    bool logarithmic; /* ...or, for x, over the values of the first series, with ticks at them */
} lk_axis;

typedef struct {
    const char *title, *note; /* the note goes below, and may be NULL */
    lk_axis x, y;
    const lk_series *series;
    size_t count, points; /* of series, and in each */
} lk_chart;

/* The bytes of a file. Needs lk_pen_ready. */
GString *lk_chart_draw(const lk_chart *chart, lk_page_format format, lk_error *error);
