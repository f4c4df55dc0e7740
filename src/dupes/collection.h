/* What one search for duplicates looks at, all in memory but the previews. */
#pragma once

#include "base/image.h"
#include "metric/constellation.h"
#include "store/descriptors.h"

typedef struct {
    const char *name;
    int64_t size, device, inode;
    bool offline;
    bool linked;     /* reached through a symbolic link */
    bool reference;  /* in the folder that the others are held against */
    bool beside_raw; /* a RAW file of the same shot has its name but for the extension */
} lk_holder;

/* One content. Specimens are in the order of their hashes, which no order of indexing changes. */
typedef struct {
    int64_t item;
    uint8_t hash[16];
    const char *format;
    int width, height;
    int64_t taken; /* by the camera's clock, in seconds; 0 if unknown */
    bool camera;   /* it has a camera's metadata */
    bool still;    /* an image; other kinds are grouped only with their exact copies */
    bool sequence; /* of frames or pages, of which only the first is known */
    bool raw;
    bool reference, asked; /* some holder is a reference; some holder is not */
    lk_holder *holders;    /* by name */
    uint32_t holder_count;
    lk_constellation stars;
} lk_specimen;

typedef struct {
    uint32_t a, b; /* specimens */
} lk_pair;

typedef struct {
    lk_db *db;
    GMutex lock; /* guards the connection */
    GPtrArray *methods;
    const lk_stored_method *keypoints;
    bool against; /* only pairs of an asked specimen and a reference matter */
    lk_specimen *specimens;
    uint32_t count;
    size_t undescribed; /* images that have no keypoints stored */
    size_t stale;       /* files left out, as they have gone or changed since they were indexed */
    GArray *dismissed;  /* lk_pair; a and b are one if its identical files were dismissed */
    GArray *holders;
    GStringChunk *names;
} lk_collection;

lk_collection *lk_collection_load(const lk_index *index, const lk_dupes_options *options,
                                  lk_error *error);
void lk_collection_free(lk_collection *collection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_collection, lk_collection_free)

/* For any thread. A failure gives NULL, and shows in lk_db_ok. */
lk_image *lk_collection_preview(lk_collection *collection, uint32_t specimen);
