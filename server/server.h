/* What the threads of the server share. Each connection has a thread, so a handler may block. */
#pragma once

#include "clients.h"
#include "guard.h"
#include "lane.h"
#include "likeness.h"
#include "uploads.h"

#include <stdatomic.h>

/* docs/http.md states these, and the two on clients in clients.h. */
enum {
    LK_UPLOAD_BYTES = 128 << 20,
    LK_ARRIVING_BYTES = 512 << 20, /* of all the uploads that are under way */
    LK_MOST_CLUES = 32,
    LK_MOST_RESULTS = 10000,
    LK_MOST_ITEMS = 1000, /* named in one request */
    LK_MOST_STREAMS = 4,
};

/* Only so many requests work at once in each lane, which bounds memory, and keeps slow kinds of
 * work from holding up quick ones. */
typedef enum {
    LK_LANE_FREE,
    LK_LANE_LOOKUP,
    LK_LANE_SEARCH,
    LK_LANE_DECODE,
    LK_LANE_CONVERT, /* a stream keeps its place while it is sent, so its handler takes that */
    LK_LANE_WRITE,
    LK_LANES,
} lk_lane_name;

typedef struct lk_indexer lk_indexer;
typedef struct lk_dupe_finder lk_dupe_finder;

typedef struct {
    lk_index *index;
    lk_guard guard;
    lk_clients clients;
    lk_clients viewers; /* those of them that have asked for a stream */
    lk_uploads uploads;
    atomic_size_t arriving;
    lk_lane lanes[LK_LANES];
    lk_indexer *indexer;
    lk_dupe_finder *dupe_finder;
    struct MHD_Daemon *daemon;
} lk_server;

/* Answers on a listening socket, which it takes over. */
lk_server *lk_server_start(lk_index *index, const lk_listener *listener, lk_error *error);

/* Waits for the requests in hand, and for background work to reach a point where it can stop. */
void lk_server_stop(lk_server *server);
