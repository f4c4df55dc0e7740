/* A web page as a sequence of pictures and runs of text, with as much of its tree as tells which
 * belong together. */
#pragma once

#include "text/html.h"
#include "text/passage.h"

typedef struct {
    /* A run of text: LK_FROM_PARAGRAPH, _HEADING or _FIGURE. */
    lk_source source;
    GString *text; /* NULL for a picture */

    /* A picture: an img or source element, or a link that may lead to a picture. */
    const GumboNode *element;
    const GumboNode *link; /* the one around it, or NULL */

    const GumboNode *figure; /* the innermost around it, or NULL */
    /* The depth of the deepest element that holds both this part and the one before. */
    unsigned shared_depth;
} lk_part;

typedef struct {
    GArray *parts;
    GString *title;
    GHashTable *link_texts; /* GStrings by element */
    const char *base;       /* the address that others start from, or NULL */
} lk_outline;

/* Points into `html`. */
lk_outline lk_outline_of(const lk_html *html);
void lk_outline_clear(lk_outline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_outline, lk_outline_clear)

/* An attribute's value, or "" if it or the element is absent. */
const char *lk_attribute(const GumboNode *element, const char *name);
