/* The socket that the server listens on. */
#pragma once

#include "likeness.h"

#include <netdb.h>

typedef struct {
    int socket;
    bool loopback;         /* only this machine can reach it */
    char host[NI_MAXHOST]; /* as it stands in an address that reaches it */
    unsigned port;
} lk_listener;

/* `host` defaults to 127.0.0.1. `port` is text, "0" for any; without one, the usual port is taken
 * if it is free. */
bool lk_listen(const char *host, const char *port, lk_listener *listener, lk_error *error);

/* Whether `text` is an IP address, and if so whether it is one of the loopback interface. */
bool lk_is_address(const char *text, bool *loopback);
