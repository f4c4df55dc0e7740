/* HTTP, on libcurl, which takes proxies from the environment. */
#pragma once

#include "base/progress.h"

typedef struct lk_client lk_client;

/* `token` may be NULL. It is sent only to the host that is asked, never along a redirection. */
lk_client *lk_client_new(const char *token, lk_meter *meter, lk_error *error);
void lk_client_free(lk_client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_client, lk_client_free)

/* Asks for the headers alone. Returns the HTTP status, or 0 after a failure. */
long lk_client_ask(lk_client *client, const char *url, lk_error *error);

/* A header of the last answer; with `anywhere`, of the first redirection to it that has one.
 * NULL if there is none. It lasts until the next call. */
const char *lk_client_header(lk_client *client, const char *name, bool anywhere);

/* Appends to the file `fd` what it lacks of the `size` bytes at `url`. A transfer that breaks is
 * taken up again for as long as that gains something. */
bool lk_client_fetch(lk_client *client, const char *url, int fd, uint64_t size, lk_error *error);
