/* Telling formats apart. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The numbers are stored. What each kind is and does is in kind.c. */
typedef enum {
    LK_KIND_IMAGE = 1,
    LK_KIND_VIDEO,
    LK_KIND_SOUND,
    LK_KIND_MESH,
    LK_KIND_ROW = 30, /* imported: a name and vectors, with no file */
} lk_kind;

typedef enum {
    LK_FORMAT_NONE,
    LK_FORMAT_JPEG,
    LK_FORMAT_PNG,
    LK_FORMAT_WEBP,
    LK_FORMAT_GIF,
    LK_FORMAT_TIFF, /* most camera RAW files too, until LibRaw has seen them */
    LK_FORMAT_BMP,
    LK_FORMAT_PNM,
    LK_FORMAT_HEIC,
    LK_FORMAT_AVIF,
    LK_FORMAT_JXL,
    LK_FORMAT_RAW,
    LK_FORMAT_OBJ,
    LK_FORMAT_STL,
    LK_FORMAT_PLY,
    LK_FORMAT_OFF,
    LK_FORMAT_GLTF,
    LK_FORMAT_GLB,
    LK_FORMAT_MP4,
    LK_FORMAT_MOV,
    LK_FORMAT_MKV,
    LK_FORMAT_WEBM,
    LK_FORMAT_AVI,
    LK_FORMAT_MPEG,
    LK_FORMAT_MTS,
    LK_FORMAT_FLV,
    LK_FORMAT_WMV,
    LK_FORMAT_OGV,
    LK_FORMAT_MP3,
    LK_FORMAT_AAC,
    LK_FORMAT_M4A,
    LK_FORMAT_FLAC,
    LK_FORMAT_OGG,
    LK_FORMAT_WAV,
    LK_FORMAT_AIFF,
    LK_FORMAT_CAF,
    LK_FORMAT_AMR,
    LK_FORMAT_WV,
    LK_FORMAT_APE,
    LK_FORMAT_WMA,
    LK_FORMAT_MKA,
    LK_FORMAT_WEBA,
    LK_FORMAT_TRACK, /* sound alone, in a video's container that has no name for that */
    LK_FORMAT_COUNT,
} lk_format;

enum {
    LK_HEAD_SIZE = 512, /* the bytes that decide a format */
};

typedef struct {
    const char *name;
    lk_kind kind;
    const char *mime;
    const char *extensions; /* each between dots */
    const char *demuxer;    /* ffmpeg's name for it, if ffmpeg reads it */
    bool by_name;           /* it may lack a signature, so its extension is believed */
} lk_format_facts;

const lk_format_facts *lk_format_info(lk_format format);

/* `head` is the start of the file at `path`, filled up with zeros if the file is shorter. */
lk_format lk_format_of(const uint8_t head[LK_HEAD_SIZE], const char *path);

/* What a file's extension claims. */
lk_format lk_format_named(const char *path);

/* Whether a file's extension is one that images have. */
bool lk_named_like_image(const char *path);

/* What a video's container is called when it holds only sound. */
lk_format lk_format_without_picture(lk_format format);

/* The format whose name is `name`, or LK_FORMAT_NONE. */
lk_format lk_format_called(const char *name);
