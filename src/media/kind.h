/* The kinds of item. A kind is a row of the table in kind.c, its formats in format.c, and a
 * function that decodes a file into parts. Methods describe parts, so nothing above this needs to
 * know one kind from another. */
#pragma once

#include "base/image.h"
#include "media/format.h"
#include "text/labels.h"

/* One piece of an item that is described on its own. It lasts until the sink returns. */
typedef struct {
    lk_kind kind;          /* of the item */
    float seconds;         /* where it starts, rising from part to part; NaN if it is the whole */
    const lk_image *image; /* a working image, if the kind's medium is LK_KIND_IMAGE */
    const void *body;      /* for any other medium: what the header of its decoder says */
} lk_part;

typedef struct {
    /* A failure ends the decoding, with this error. */
    bool (*take)(void *context, const lk_part *part, lk_error *error);
    /* Optional: asked now and then, in the same way, while no part comes. */
    bool (*may_go_on)(void *context, lk_error *error);
    void *context;
    unsigned threads; /* that the decoder may use */
} lk_sink;

/* What decoding tells of the whole item. */
typedef struct {
    lk_format format;  /* it starts as sniffed; the item's kind is this format's */
    int width, height; /* upright; 0 if it has no pixels */
    bool sequence;     /* an image with more frames or pages than the one described */
    double duration;   /* in seconds; 0 if it has none */
    lk_image *preview; /* at most LK_WORKING_SIDE each way */
    lk_labels *labels; /* they start empty */
    char *warning;     /* a flaw that did not stop decoding, or NULL */
} lk_facts;

void lk_facts_clear(lk_facts *facts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_facts, lk_facts_clear)

typedef struct lk_reader lk_reader;

/* Gives the sink at least one part of the reader's file, and fills in the facts. LK_ERROR_INPUT and
 * LK_ERROR_LIMIT are verdicts on the file, and LK_ERROR_ABSENT asks for the kind's `package`. */
typedef bool lk_decode_fn(lk_reader *reader, const lk_sink *sink, lk_facts *facts, lk_error *error);

typedef struct {
    lk_choice choice;
    const char *noun; /* as in "not an image" */
    lk_kind kind;
    lk_kind medium;  /* the kind whose methods describe its parts; kinds that share one mix */
    lk_kind instead; /* optional: what a file that looks like this kind may turn out to be */
    lk_decode_fn *decode;
    const char *package;        /* what to install when the decoder is absent */
    bool (*is_installed)(void); /* optional: spares hashing files that cannot be decoded */
} lk_kind_info;

const lk_choice *lk_kind_at(size_t n);

/* An unknown number is taken for LK_KIND_ROW. */
const lk_kind_info *lk_kind_of(int kind);

/* A set of kinds has this bit for each. */
static inline unsigned lk_kind_bit(lk_kind kind)
{
    return 1U << kind;
}

/* The set of the kinds whose parts the methods of `medium` describe. */
unsigned lk_kinds_in(int medium);

/* Fails with LK_ERROR_ABSENT, saying what to install. */
bool lk_fail_as_absent(const lk_kind_info *kind, lk_error *error);
