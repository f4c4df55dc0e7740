/* The open connections. When they are too many, one that is not being served has to go, so no
 * number of slow or idle clients can keep another out. */
#pragma once

#include <glib.h>

enum {
    LK_MOST_CLIENTS = 256,
    LK_IDLE_SECONDS = 30,
};

typedef enum {
    LK_CLIENT_STRANGE, /* has not shown the token */
    LK_CLIENT_KNOWN,   /* has, and is sending, receiving or idle */
    LK_CLIENT_SERVED,  /* waits for the server */
    LK_CLIENT_STATES,
} lk_client_state;

typedef struct lk_client lk_client;

/* Zeroed, it is ready. */
typedef struct {
    GMutex lock;
    GQueue queues[LK_CLIENT_STATES]; /* the longest in that state first */
} lk_clients;

/* Sends one away if there are `most` already. The socket must stay open until lk_client_leave. */
lk_client *lk_client_arrive(lk_clients *clients, int socket, unsigned most);
void lk_client_note(lk_clients *clients, lk_client *client, lk_client_state state);
void lk_client_leave(lk_clients *clients, lk_client *client);
