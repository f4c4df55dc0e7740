/* Who may ask. The token keeps out other users; Host, a site whose name has been pointed at this
 * machine; and Origin, a page that would borrow the browser's cookie. */
#pragma once

#include "listener.h"

#include <stdatomic.h>

enum {
    LK_TOKEN_LENGTH = 32 /* hexadecimal digits */
};

typedef struct lk_request lk_request;

typedef struct {
    lk_listener listener;
    char token[LK_TOKEN_LENGTH + 1];
    /* Stands for the token once. It is for the browser's command line, which anyone can read. */
    char ticket[LK_TOKEN_LENGTH + 1];
    atomic_bool ticket_spent;
    char cookie[32]; /* its name; browsers share cookies among ports */
} lk_guard;

/* False, with errno, if the system has no random numbers to give. */
bool lk_guard_init(lk_guard *guard, const lk_listener *listener);

bool lk_guard_check(lk_guard *guard, lk_request *request);

/* Adds the cookie to the request's reply. */
void lk_guard_set_cookie(const lk_guard *guard, lk_request *request);
