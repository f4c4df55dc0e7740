#include "eval/pen.h"

#include "base/library.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <pango/pangocairo.h>

/* clang-format off */
#define EACH_FUNCTION(X) \
    X(cairo_close_path) X(cairo_create) X(cairo_destroy) X(cairo_fill_preserve) \
    X(cairo_font_options_create) X(cairo_font_options_destroy) \
    X(cairo_font_options_set_antialias) X(cairo_font_options_set_hint_metrics) \
    X(cairo_font_options_set_hint_style) X(cairo_get_target) X(cairo_image_surface_create) \
    X(cairo_line_to) X(cairo_move_to) X(cairo_new_path) X(cairo_paint) \
    X(cairo_pdf_surface_create_for_stream) X(cairo_restore) X(cairo_rotate) X(cairo_save) \
    X(cairo_scale) X(cairo_set_dash) X(cairo_set_font_options) X(cairo_set_line_join) \
    X(cairo_set_line_width) X(cairo_set_source_rgb) X(cairo_status) X(cairo_status_to_string) \
    X(cairo_stroke) X(cairo_surface_destroy) X(cairo_surface_finish) \
    X(cairo_surface_write_to_png_stream) X(cairo_svg_surface_create_for_stream) \
    X(cairo_svg_surface_set_document_unit) X(cairo_translate) X(g_object_unref) \
    X(pango_cairo_create_layout) X(pango_cairo_show_layout) \
    X(pango_context_set_round_glyph_positions) \
    X(pango_font_description_free) X(pango_font_description_from_string) \
    X(pango_font_description_set_absolute_size) X(pango_layout_get_context) \
    X(pango_layout_get_size) X(pango_layout_set_auto_dir) \
    X(pango_layout_set_ellipsize) X(pango_layout_set_font_description) \
    X(pango_layout_set_single_paragraph_mode) X(pango_layout_set_text) X(pango_layout_set_width)
/* clang-format on */

static struct {
    EACH_FUNCTION(LK_LIBRARY_POINTER)
} lib;

constexpr double PIXELS_A_POINT = 300 / 72.0;

bool lk_pen_ready(lk_error *error)
{
    static lk_library library = {"libpangocairo-1.0.so.0", "Pango (libpangocairo-1.0-0)",
                                 EACH_FUNCTION(LK_LIBRARY_NAME), .pointers = &lib};
    return lk_library_load(&library, error) || lk_fail_within(error, "cannot draw graphs");
}

bool lk_page_format_of(const char *path, lk_page_format *format, lk_error *error)
{
    static const char *const extensions[] = {
        [LK_SVG] = ".svg", [LK_PNG] = ".png", [LK_PDF] = ".pdf"};
    const char *extension = strrchr(path, '.');
    for (*format = LK_SVG; extension && *format <= LK_PDF; ++*format)
        if (g_ascii_strcasecmp(extension, extensions[*format]) == 0)
            return true;
    return lk_fail(error, LK_ERROR_USAGE, "cannot plot to %s; end the name in .svg, .png or .pdf",
                   path);
}

static cairo_status_t append(void *bytes, const unsigned char *data, unsigned length)
{
    g_string_append_len(bytes, (const char *)data, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *new_surface(const lk_pen *pen, double width, double height)
{
    if (pen->format == LK_PNG)
        return lib.cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)(width * PIXELS_A_POINT),
                                              (int)(height * PIXELS_A_POINT));
    if (pen->format == LK_PDF)
        return lib.cairo_pdf_surface_create_for_stream(append, pen->bytes, width, height);
    cairo_surface_t *svg =
        lib.cairo_svg_surface_create_for_stream(append, pen->bytes, width, height);
    lib.cairo_svg_surface_set_document_unit(svg, CAIRO_SVG_UNIT_PT);
    return svg;
}

static void set_colour(const lk_pen *pen, uint32_t colour)
{
    lib.cairo_set_source_rgb(pen->cairo, (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0,
                             (colour & 255) / 255.0);
}

lk_pen lk_pen_start(lk_page_format format, double width, double height)
{
    lk_pen pen = {.format = format, .bytes = g_string_new(nullptr)};
    cairo_surface_t *surface = new_surface(&pen, width, height);
    pen.cairo = lib.cairo_create(surface);
    lib.cairo_surface_destroy(surface);
    if (format == LK_PNG)
        lib.cairo_scale(pen.cairo, PIXELS_A_POINT, PIXELS_A_POINT);

    /* Without hinting, text is as wide in one format as in another. */
    cairo_font_options_t *options = lib.cairo_font_options_create();
    lib.cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    lib.cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    lib.cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    lib.cairo_set_font_options(pen.cairo, options);
    lib.cairo_font_options_destroy(options);
    lib.cairo_set_line_join(pen.cairo, CAIRO_LINE_JOIN_ROUND);
    set_colour(&pen, 0xFFFFFF);
    lib.cairo_paint(pen.cairo);
    return pen;
}

GString *lk_pen_finish(lk_pen *pen, lk_error *error)
{
    cairo_surface_t *surface = lib.cairo_get_target(pen->cairo);
    cairo_status_t status = lib.cairo_status(pen->cairo);
    if (!status && pen->format == LK_PNG)
        status = lib.cairo_surface_write_to_png_stream(surface, append, pen->bytes);
    lib.cairo_surface_finish(surface);
    lib.cairo_destroy(pen->cairo);
    if (!status)
        return pen->bytes;
    lk_set_error(error, LK_ERROR_IO, "cannot draw a graph: %s", lib.cairo_status_to_string(status));
    g_string_free(pen->bytes, TRUE);
    return nullptr;
}

static void trace(const lk_pen *pen, const lk_point *points, size_t count)
{
    lib.cairo_new_path(pen->cairo);
    for (size_t n = 0; n < count; n++)
        lib.cairo_line_to(pen->cairo, points[n].x, points[n].y);
}

static void outline(const lk_pen *pen, const lk_stroke *stroke, bool dashed)
{
    set_colour(pen, stroke->colour);
    lib.cairo_set_line_width(pen->cairo, stroke->width);
    lib.cairo_set_dash(pen->cairo, stroke->dashes, dashed ? G_N_ELEMENTS(stroke->dashes) : 0, 0);
    lib.cairo_stroke(pen->cairo);
}

void lk_pen_line(const lk_pen *pen, const lk_stroke *stroke, const lk_point *points, size_t count)
{
    trace(pen, points, count);
    outline(pen, stroke, stroke->dashes[0] > 0);
}

void lk_pen_shape(const lk_pen *pen, const lk_stroke *stroke, uint32_t fill,
                  const lk_point *corners, size_t count)
{
    trace(pen, corners, count);
    lib.cairo_close_path(pen->cairo);
    set_colour(pen, fill);
    lib.cairo_fill_preserve(pen->cairo);
    outline(pen, stroke, false);
}

static PangoLayout *lay_out(const lk_pen *pen, lk_lettering lettering, const char *text,
                            lk_point *size)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    PangoLayout *layout = lib.pango_cairo_create_layout(pen->cairo);
    PangoFontDescription *font =
        lib.pango_font_description_from_string("Helvetica,Arial,sans-serif");
    lib.pango_font_description_set_absolute_size(font, lettering.size * PANGO_SCALE);
    lib.pango_layout_set_font_description(layout, font);
    lib.pango_font_description_free(font);
    lib.pango_context_set_round_glyph_positions(lib.pango_layout_get_context(layout), FALSE);
    lib.pango_layout_set_auto_dir(layout, FALSE);
    lib.pango_layout_set_single_paragraph_mode(layout, TRUE);
    lib.pango_layout_set_width(layout, (int)(lettering.room * PANGO_SCALE));
    lib.pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_MIDDLE);
    lib.pango_layout_set_text(layout, valid, -1);
    int width, height;
    lib.pango_layout_get_size(layout, &width, &height);
    *size = (lk_point){(double)width / PANGO_SCALE, (double)height / PANGO_SCALE};
    return layout;
}

void lk_pen_text(const lk_pen *pen, lk_lettering lettering, lk_point at, const char *text)
{
    lib.cairo_save(pen->cairo);
    lib.cairo_translate(pen->cairo, at.x, at.y);
    if (lettering.upward)
        lib.cairo_rotate(pen->cairo, -G_PI / 2);
    lk_point size;
    PangoLayout *layout = lay_out(pen, lettering, text, &size);
    set_colour(pen, 0x000000);
    lib.cairo_move_to(pen->cairo, -lettering.align * size.x, -size.y / 2);
    lib.pango_cairo_show_layout(pen->cairo, layout);
    lib.g_object_unref(layout);
    lib.cairo_restore(pen->cairo);
}

double lk_pen_text_width(const lk_pen *pen, lk_lettering lettering, const char *text)
{
    lk_point size;
    lib.g_object_unref(lay_out(pen, lettering, text, &size));
    return size.x;
}
