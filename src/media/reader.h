/* From a path to its parts, or to a working image, in two steps, so that known content need not be
 * decoded. Messages give the reason alone: the caller knows the file's name. */
#pragma once

#include "media/helper.h"
#include "media/kind.h"

#include <sys/stat.h>

enum {
    LK_WORKING_SIDE = 384, /* the longer side of a working image, unless the original is smaller */
};

/* XXH3-128 of a file's bytes, and then of those of a glTF model's buffers, in canonical order. */
typedef struct {
    uint8_t bytes[16];
} lk_hash;

typedef struct {
    struct stat stat; /* taken before the first byte was read */
    lk_hash hash;
    bool scattered; /* some of it is in other files, of which `stat` tells nothing */
} lk_content;

typedef struct {
    const lk_image *image; /* upright, opaque sRGB */
    int width, height;     /* of the original, upright */
    const char *format;    /* "jpeg", "png", "heic", "raw", ... */
    bool sequence;         /* it is the first of several frames or pages */
    const char *warning;   /* a flaw that did not stop decoding, or NULL */
    /* White where a whole picture is opaque and black where it is clear; NULL without alpha. */
    const lk_image *opacity;
} lk_picture;

/* One thread's buffers and helper process. Cheap to make: both come on first need. */
lk_reader *lk_reader_new(void);
void lk_reader_free(lk_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_reader, lk_reader_free)

/* Recognises the file by its first bytes, then reads and hashes it. Never blocks on a FIFO.
 * LK_ERROR_FOREIGN means it is of no kind and its name does not claim so; only its head was read.
 */
bool lk_reader_load(lk_reader *reader, const char *path, lk_content *content, lk_error *error);

/* The same for a clue's bytes, or else its path. */
bool lk_reader_load_clue(lk_reader *reader, const lk_clue *clue, lk_content *content,
                         lk_error *error);

/* The two halves of lk_reader_load, for a caller that may not want the kind. */
bool lk_reader_open(lk_reader *reader, const char *path, lk_error *error);
bool lk_reader_hash(lk_reader *reader, lk_content *content, lk_error *error);

/* What the file opened last looks like. */
const lk_kind_info *lk_reader_kind(const lk_reader *reader);

/* Decodes the file loaded last, as its kind's lk_decode_fn does. `sink` may be NULL. The caller
 * clears the facts, also after a failure. */
bool lk_reader_read(lk_reader *reader, const lk_sink *sink, lk_facts *facts, lk_error *error);

/* What an lk_decode_fn has to work with. All of it is the reader's. */
typedef struct {
    int file;
    int64_t size;
    const char *path; /* "" for bytes */
    lk_helper *helper;
    lk_format format; /* as sniffed */
} lk_opened;

lk_opened lk_reader_opened(lk_reader *reader);

lk_decode_fn lk_decode_image;

/* Decodes the file loaded last, if it is a still image. The picture is the reader's, and lasts
 * until the next load. LK_ERROR_INPUT and LK_ERROR_LIMIT are verdicts on the file; any other
 * failure may pass. */
bool lk_reader_decode(lk_reader *reader, lk_picture *picture, lk_error *error);

/* The same, but a PNG does not wait for the decoder to start, which takes longer than a search. Its
 * pixels may round differently, so this is not for what is compared with the index's own. */
bool lk_reader_decode_sketch(lk_reader *reader, lk_picture *picture, lk_error *error);

/* As lk_reader_decode, but to a longer side of at most `side`. */
bool lk_reader_decode_within(lk_reader *reader, int side, lk_picture *picture, lk_error *error);

/* The same for the part within `box`, as sharp as a working image of its own. Clips `box`. */
bool lk_reader_decode_part(lk_reader *reader, lk_box *box, lk_picture *picture, lk_error *error);

/* Lets go of the file loaded last, and of its picture. */
void lk_reader_forget(lk_reader *reader);

/* Changes when the decoders do, so that files they refused are worth another try. */
int64_t lk_reader_edition(void);
