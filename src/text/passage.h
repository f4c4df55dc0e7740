/* A piece of text about a picture, and how much its words count. */
#pragma once

#include <glib.h>

/* The numbers are stored. */
typedef enum {
    LK_FROM_TITLE,
    LK_FROM_CAPTION,
    LK_FROM_KEYWORD,
    LK_FROM_COMMENT,
    LK_FROM_AUTHOR,
    LK_FROM_PLACE,
    LK_FROM_NOTE, /* a .txt sidecar */
    LK_FROM_NAME,
    LK_FROM_FOLDER,
    LK_FROM_TAG,
    LK_FROM_ALT,
    LK_FROM_TOOLTIP, /* a title attribute */
    LK_FROM_FIGURE,
    LK_FROM_LINK,
    LK_FROM_HEADING,
    LK_FROM_PARAGRAPH,
    LK_FROM_PAGE, /* its title */
    LK_FROM_ADDRESS,
    LK_FROM_ALBUM,
    LK_SOURCES,
} lk_source;

typedef struct {
    lk_source source;
    unsigned distance; /* how many things stand between it and the picture */
    unsigned voices;   /* how many people said it */
    char *text;        /* UTF-8, squeezed */
    char *origin;      /* the page or sidecar that holds it, or NULL */
} lk_passage;

/* An array of lk_passages that frees their texts. */
GArray *lk_passages_new(void);

/* Adds a copy of valid UTF-8, said by one voice, and returns it. NULL if it is blank. */
lk_passage *lk_passages_add(GArray *passages, lk_source source, const char *text);

static inline lk_passage *lk_passage_at(const GArray *passages, size_t n)
{
    return &g_array_index(passages, lk_passage, n);
}

/* What results call the source: "keyword", "alt text". */
const char *lk_source_name(lk_source source);

/* What one use of a word counts for, in a passage of `length` words. */
double lk_passage_weight(const lk_passage *passage, size_t length);
