/* Appending to a page of HTML. */
#pragma once

#include <glib.h>

/* Any bytes, as text that is safe in an element or a quoted attribute. */
void lk_html_text(GString *page, const char *text);

/* <tag>text</tag> */
void lk_html_element(GString *page, const char *tag, const char *text);

/* A table cell. `format` is for g_ascii_formatd; NaN leaves the cell empty. */
void lk_html_number(GString *page, const char *format, double value);

/* An image that the page carries within it. */
void lk_html_image(GString *page, const char *type, const void *bytes, size_t size,
                   const char *description);
