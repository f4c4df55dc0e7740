#include "eval/html.h"

#include <math.h>

void lk_html_text(GString *page, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *escaped = g_markup_escape_text(valid, -1);
    g_string_append(page, escaped);
}

void lk_html_element(GString *page, const char *tag, const char *text)
{
    g_string_append_printf(page, "<%s>", tag);
    lk_html_text(page, text);
    g_string_append_printf(page, "</%s>", tag);
}

void lk_html_number(GString *page, const char *format, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    lk_html_element(page, "td",
                    isnan(value) ? "" : g_ascii_formatd(text, sizeof text, format, value));
}

void lk_html_image(GString *page, const char *type, const void *bytes, size_t size,
                   const char *description)
{
    g_autofree char *encoded = g_base64_encode(bytes, size);
    g_string_append_printf(page, "<img src=\"data:%s;base64,%s\" alt=\"", type, encoded);
    lk_html_text(page, description);
    g_string_append(page, "\">");
}
