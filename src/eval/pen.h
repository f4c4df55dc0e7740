/* Drawing with cairo and Pango, which are loaded on first use. Lengths are in points. */
#pragma once

#include "base/error.h"

#include <cairo.h>

typedef enum {
    LK_SVG,
    LK_PNG,
    LK_PDF,
} lk_page_format;

/* By the extension. */
bool lk_page_format_of(const char *path, lk_page_format *format, lk_error *error);

/* Nothing below may be used until this has succeeded. */
bool lk_pen_ready(lk_error *error);

typedef struct {
    cairo_t *cairo;
    lk_page_format format;
    GString *bytes;
} lk_pen;

/* A white page, which lk_pen_finish turns into the bytes of a file, or NULL. */
lk_pen lk_pen_start(lk_page_format format, double width, double height);
GString *lk_pen_finish(lk_pen *pen, lk_error *error);

typedef struct {
    double x, y;
} lk_point;

typedef struct {
    uint32_t colour; /* 0xRRGGBB */
    double width;
    double dashes[4]; /* on, off, on, off; all zero for a solid line */
} lk_stroke;

void lk_pen_line(const lk_pen *pen, const lk_stroke *stroke, const lk_point *points, size_t count);

/* A polygon, filled with `fill` and outlined by an unbroken stroke. */
void lk_pen_shape(const lk_pen *pen, const lk_stroke *stroke, uint32_t fill,
                  const lk_point *corners, size_t count);

typedef struct {
    double size;
    double align; /* how much of the text lies before its point: 0, 0.5 or 1 */
    double room;  /* longer text loses its middle */
    bool upward;
} lk_lettering;

/* One line of any bytes, centred on the height of `at`. */
void lk_pen_text(const lk_pen *pen, lk_lettering lettering, lk_point at, const char *text);
double lk_pen_text_width(const lk_pen *pen, lk_lettering lettering, const char *text);
