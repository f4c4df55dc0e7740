/* What ffmpeg's log says of its input. Reading it there spares a second program for each file. */
#pragma once

#include "media/raster.h"
#include "text/labels.h"

/* Zeroed but for `labels`, it is ready. */
typedef struct {
    lk_labels *labels; /* takes the tags */
    bool heard;        /* some line came from ffmpeg's logger */
    bool has_picture;  /* a moving one: cover art does not count */
    bool has_sound;
    lk_size size;        /* of the first picture stream, upright */
    double frame_rate;   /* of the same; 0 if unknown */
    double duration;     /* in seconds, as the file claims; likewise */
    char complaint[200]; /* the first error, or "" */

    enum {
        LK_BEFORE_INPUT,
        LK_AT_TAGS,       /* of the file, or of its sound */
        LK_AT_PICTURE,    /* the first stream of them */
        LK_AT_OTHER_PART, /* whose tags are not about the whole: a chapter, a cover */
        LK_AFTER_INPUT,
    } place;
    char line[1024];
    size_t length;
} lk_transcript;

/* Takes the next bytes of a log made with "-loglevel level+info", cut anywhere. */
void lk_transcript_add(lk_transcript *transcript, const char *bytes, size_t size);
