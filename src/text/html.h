/* Parsing HTML as a browser does, within limits of time and memory. */
#pragma once

#include "base/error.h"

#include <gumbo.h>

typedef struct lk_html lk_html;

/* Any bytes are a page, in the encoding that they declare or seem to have. Fails with
 * LK_ERROR_LIMIT alone. */
lk_html *lk_html_parse(const char *bytes, size_t size, lk_error *error);
void lk_html_free(lk_html *html);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_html, lk_html_free)

/* The tree may be too deep for recursion. */
const GumboNode *lk_html_root(const lk_html *html);
