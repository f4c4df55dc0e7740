/* A stretch of bytes, in memory or in an open file, that cannot be read out of bounds. What lies
 * outside it, or cannot be read, counts as zeros. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const uint8_t *bytes; /* or NULL, to read from `file` */
    int file;
    uint64_t start, size;
    bool little_endian;
} lk_span;

static inline lk_span lk_span_of(const void *bytes, size_t size)
{
    return (lk_span){.bytes = bytes, .file = -1, .size = size};
}

/* As much of `size` bytes from `offset` as there is. */
static inline lk_span lk_span_part(lk_span span, uint64_t offset, uint64_t size)
{
    offset = MIN(offset, span.size);
    span.start += offset;
    span.size = MIN(size, span.size - offset);
    return span;
}

static inline lk_span lk_span_from(lk_span span, uint64_t offset)
{
    return lk_span_part(span, offset, UINT64_MAX);
}

static inline bool lk_span_read(lk_span span, uint64_t offset, void *out, size_t size)
{
    span = lk_span_part(span, offset, size);
    if (span.size < size)
        return false;
    if (span.bytes)
        memcpy(out, span.bytes + span.start, size);
    return span.bytes || pread(span.file, out, size, (off_t)span.start) == (ssize_t)size;
}

/* An unsigned integer of `width` bytes, up to 8. */
static inline uint64_t lk_span_number(lk_span span, uint64_t offset, unsigned width)
{
    uint8_t bytes[8];
    uint64_t number = 0;
    if (width <= sizeof bytes && lk_span_read(span, offset, bytes, width))
        for (unsigned i = 0; i < width; i++)
            number = number << 8 | bytes[span.little_endian ? width - 1 - i : i];
    return number;
}

/* Whether the bytes at `offset` are those of a string literal, less its final zero. */
#define lk_span_has(span, offset, literal) \
    lk_span_equals(span, offset, literal, sizeof(literal) - 1)

static inline bool lk_span_equals(lk_span span, uint64_t offset, const char *text, size_t size)
{
    char bytes[64];
    return size <= sizeof bytes && lk_span_read(span, offset, bytes, size) &&
           memcmp(bytes, text, size) == 0;
}
