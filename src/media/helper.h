/* Decoding in another process, the decoder program, so that no file can stop a run. */
#pragma once

#include "media/surface.h"
#include "media/wire.h"

/* Zero is a helper that is not running. It starts on first need, and again after a crash. */
typedef struct {
    GPid pid;
    int socket;
} lk_helper;

void lk_helper_stop(lk_helper *helper);

/* Fills an empty raster, at most `side` pixels each way, and may correct `format`.
 * The caller clears the raster, even after a failure. */
bool lk_helper_decode(lk_helper *helper, int file, int side, lk_format *format, lk_raster *raster,
                      lk_error *error);

/* The same for a 3D model, whose raster is a picture of it. */
bool lk_helper_decode_mesh(lk_helper *helper, int file, lk_request request, lk_raster *raster,
                           lk_surface *surface, lk_error *error);

/* $LIKENESS_DECODER, or else the one beside this program, or else the installed one. */
char *lk_helper_program(void);

/* How long one file may take: $LIKENESS_DECODE_SECONDS, or a minute. */
int lk_helper_seconds(void);

/* The failure of a decoder that a signal has ended. A crash is a verdict on the file. */
bool lk_fail_as_signalled(const char *program, int signal, lk_error *error);
