/* The files that embed.py builds into the program. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *path; /* at which it is served */
    const char *type;
    const unsigned char *bytes;
    size_t size;
} lk_asset;

/* Ends with a NULL path. */
extern const lk_asset lk_assets[];
