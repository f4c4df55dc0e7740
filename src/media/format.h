/* Telling image formats apart. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
    LK_FORMAT_COUNT,
} lk_format;

enum {
    LK_HEAD_SIZE = 64, /* the bytes that decide a format */
};

/* `head` is the start of a file, filled up with zeros if the file is shorter. */
lk_format lk_format_of(const uint8_t head[LK_HEAD_SIZE]);

/* What a file's extension claims. */
lk_format lk_format_named(const char *path);

const char *lk_format_name(lk_format format);
