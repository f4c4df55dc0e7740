/* One file to decode, and the decoders that may take it. */
#pragma once

#include "base/error.h"
#include "media/surface.h"
#include "media/wire.h"

typedef struct {
    int file;
    const uint8_t *bytes;
    size_t size;
    lk_format format;
    int side;
    lk_raster raster;    /* the answer, not yet resized to `side` */
    lk_surface *surface; /* the rest of it, for a 3D model */
} job;

/* Returns once the library allows `bytes` of memory for a picture of this size. Once a job. */
void wait_for_room(lk_size size, uint64_t bytes);

/* LibRaw. LK_ERROR_FOREIGN means that a TIFF is no camera RAW. */
bool decode_raw(job *j, lk_error *error);

/* assimp. */
bool decode_mesh(job *j, lk_error *error);

/* libvips. */
bool start_loaders(const char *program);
bool decode_with_loader(job *j, lk_error *error);
