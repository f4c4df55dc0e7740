/* What one page or sidecar says, and of which files. */
#pragma once

#include "base/error.h"

typedef struct {
    char *target; /* a picture's absolute name; from a sidecar, perhaps less its extension */
    int field;    /* as in text/labels.h */
    unsigned distance;
    char *text;
} lk_mention;

bool lk_named_like_page(const char *name);
bool lk_named_like_sidecar(const char *name);

/* The lk_mentions in a file that is named like either. The first `folder_length` bytes of its name
 * are the indexed folder's. Messages give the reason alone. */
GArray *lk_mentions_in(const char *name, size_t folder_length, lk_error *error);
