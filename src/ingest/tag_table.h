/* Tables of tags: a row is a file's name, a tag, who gave it, and the hash of the file. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *name;    /* bytes */
    const char *tag;     /* clean, as in store/tags.h */
    const char *user;    /* clean, or NULL */
    const uint8_t *hash; /* 16 bytes, or NULL */
} lk_tag_row;

/* Calls `take` for each row. A header may name the columns, in any order and among others. */
bool lk_tag_table_read(const char *file, void (*take)(const lk_tag_row *row, void *context),
                       void *context, lk_error *error);

/* CSV that reads back the same. */
GString *lk_tag_table_text(const lk_tags *tags);

/* Whether writing to `file` would replace something other than such text. */
bool lk_tag_table_would_destroy(const char *file);
