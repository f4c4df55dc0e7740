/* The body of `serve` is chosen when linking. likeness-server has the real one, in server/serve.c.
 * likeness has hand_over.c, so that no other command waits for the HTTP and TLS libraries to load.
 */
#pragma once

#include "command.h"

typedef struct {
    const char *host, *port;
    bool no_open;
} lk_serve_settings;

bool lk_serve(const lk_invocation *call, const lk_serve_settings *settings, lk_error *error);
