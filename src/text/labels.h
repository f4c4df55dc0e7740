/* What a picture's author and camera wrote down, gathered from any number of metadata blocks.
 * Reading never fails: what cannot be understood is passed over. */
#pragma once

#include "text/clock.h"
#include "text/passage.h"
#include "text/span.h"

enum {
    LK_LABEL_LIMIT = 64 << 10,    /* bytes kept of one label */
    LK_LABELS_LIMIT = 2000,       /* labels kept of one picture */
    LK_METADATA_LIMIT = 32 << 20, /* bytes read of one picture's metadata */
    LK_UNRATED = -2,              /* -1 is a rating: rejected */
};

/* Which of a picture's dates is when it was taken. The greatest wins. */
typedef enum {
    LK_DATE_NONE,
    LK_DATE_MODIFIED,
    LK_DATE_DIGITISED,
    LK_DATE_CREATED,
    LK_DATE_ORIGINAL,
} lk_date_rank;

typedef struct {
    GArray *passages; /* none twice */
    int64_t taken;    /* as in clock.h */
    lk_date_rank taken_rank;
    char *make, *model;
    int rating;
    size_t allowance; /* what is left of LK_METADATA_LIMIT */
} lk_labels;

lk_labels *lk_labels_new(void);
void lk_labels_free(lk_labels *labels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_labels, lk_labels_free)

/* A TIFF structure: an EXIF block, with or without its "Exif" label, or a whole TIFF or RAW file.
 */
void lk_read_exif(lk_labels *labels, lk_span block);
/* IPTC's records, bare or among Photoshop's resources. */
void lk_read_iptc(lk_labels *labels, lk_span block);
void lk_read_xmp(lk_labels *labels, lk_span packet);

/* Make and model as one name, or NULL. */
char *lk_labels_camera(const lk_labels *labels);

/* For the readers. */

/* What a field of metadata means: an lk_source, or one of these. */
enum {
    LK_FIELD_MAKE = LK_SOURCES,
    LK_FIELD_MODEL,
    LK_FIELD_RATING,
    LK_FIELD_KEYWORDS, /* several, parted by semicolons or commas */
    LK_FIELD_BRANCH,   /* a keyword and those above it, parted by bars */
    LK_FIELD_DATE,     /* plus an lk_date_rank */
};

/* `text` is valid UTF-8. */
void lk_labels_set(lk_labels *labels, int field, const char *text);
/* The same from bytes, as lk_decode reads them. */
void lk_labels_read(lk_labels *labels, int field, lk_span text, const char *charset);

/* The bytes and a zero, or NULL if they cannot be read or would pass the limit. */
char *lk_labels_load(lk_labels *labels, lk_span span);
