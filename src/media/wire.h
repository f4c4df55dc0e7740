/* What the library and the decoder program say to each other over a socket.
 *
 *     library   a request, with the open file
 *     decoder   ROOM, before it takes much memory; the library answers with one byte, or kills it
 *     decoder   FAILURE, or PICTURE followed by the pixels, the profile and a mesh's surface */
#pragma once

#include "likeness.h"
#include "media/format.h"
#include "media/raster.h"

typedef struct {
    lk_format format;
    int side; /* shrink the picture to at most this each way */
} lk_request;

typedef enum {
    LK_REPLY_ROOM,
    LK_REPLY_FAILURE,
    LK_REPLY_PICTURE,
} lk_reply_kind;

typedef struct {
    lk_reply_kind kind;
    lk_format format; /* PICTURE: a TIFF may turn out to be camera RAW */
    lk_layout layout; /* PICTURE; ROOM sets the original size alone */
    uint64_t bytes;   /* ROOM: of memory; PICTURE: of the profile */
    lk_error error;   /* FAILURE */
} lk_reply;

/* All or false, with errno set. The other side hanging up is EPIPE, and raises no signal. */
bool lk_wire_send(int socket, const void *bytes, size_t size);
bool lk_wire_receive(int socket, void *bytes, size_t size);

bool lk_wire_send_request(int socket, lk_request request, int file);

/* Returns the file, or -1 when the library has hung up. */
int lk_wire_receive_request(int socket, lk_request *request);
