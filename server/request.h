/* One request, and the reading of what it asks. A function that returns false has filled `error`.
 */
#pragma once

#include "server.h"

#include <microhttpd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_stacks, lk_stacks_free)

typedef struct lk_route lk_route;
typedef struct lk_verdict lk_verdict;

typedef struct {
    const char *name, *value;
    bool whole; /* neither holds a zero byte */
} lk_pair;

struct lk_request {
    lk_server *server;
    struct MHD_Connection *connection;
    const char *path;
    GArray *parameters;    /* lk_pair, in the order given */
    GPtrArray *categories; /* for lk_read_filters */
    GByteArray *body;

    const lk_route *route;
    char *subject; /* what stands in the path for the route's {item} or {upload} */

    struct MHD_Response *reply;
    unsigned status;
    lk_error error;
    const lk_verdict *verdict; /* of a failure, unless the error's status tells it */
};

lk_request *lk_request_new(lk_server *server, struct MHD_Connection *connection, const char *path);
void lk_request_free(lk_request *request);

static inline const lk_pair *lk_pair_at(const lk_request *request, guint n)
{
    return &g_array_index(request->parameters, lk_pair, n);
}

static inline int lk_socket_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

const char *lk_header(const lk_request *request, const char *name);

/* The last value given, or NULL if that is empty or there is none. */
const char *lk_parameter(const lk_request *request, const char *name);

/* These leave `value` as it is if the parameter is absent. */
bool lk_read_count(lk_request *request, const char *name, size_t least, size_t most, size_t *value);
bool lk_read_flag(lk_request *request, const char *name, bool *value);
bool lk_read_seconds(lk_request *request, double *value);

/* Reads "offset" and "limit", which by default take in everything. */
bool lk_read_page(lk_request *request, size_t *offset, size_t *limit);

bool lk_parse_item(lk_request *request, const char *text, int64_t *item);

/* Every value of the parameter "item", at least one, as int64_t. */
GArray *lk_read_items(lk_request *request);

/* Sets the filters of a search. They point into the request. */
bool lk_read_filters(lk_request *request, lk_search_options *options);

/* After a call about the whole index has failed: whether there is just no index yet, which is
 * answered as an empty one. */
static inline bool lk_lacks_index(const lk_request *request)
{
    return request->error.status == LK_ERROR_NOT_FOUND;
}
