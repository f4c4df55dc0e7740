#include "guard.h"

#include "reply.h"

#include <unistd.h>

#define BEARER "Bearer "

static bool draw_secret(char secret[LK_TOKEN_LENGTH + 1])
{
    uint8_t bytes[LK_TOKEN_LENGTH / 2];
    if (getentropy(bytes, sizeof bytes) != 0)
        return false;
    for (size_t n = 0; n < sizeof bytes; n++)
        g_snprintf(secret + 2 * n, 3, "%02x", bytes[n]);
    return true;
}

bool lk_guard_init(lk_guard *guard, const lk_listener *listener)
{
    guard->listener = *listener;
    g_snprintf(guard->cookie, sizeof guard->cookie, "likeness-%u", listener->port);
    return draw_secret(guard->token) && draw_secret(guard->ticket);
}

/* Takes as long wherever the two differ. */
static bool is_secret(const char *given, const char *secret)
{
    if (!given || strlen(given) != LK_TOKEN_LENGTH)
        return false;
    unsigned difference = 0;
    for (size_t n = 0; n < LK_TOKEN_LENGTH; n++)
        difference |= (unsigned char)given[n] ^ (unsigned char)secret[n];
    return !difference;
}

static bool has_token(lk_guard *guard, const lk_request *request)
{
    const char *typed = lk_parameter(request, "token");
    const char *header = lk_header(request, MHD_HTTP_HEADER_AUTHORIZATION);
    const char *cookie =
        MHD_lookup_connection_value(request->connection, MHD_COOKIE_KIND, guard->cookie);
    bool bearer = header && g_ascii_strncasecmp(header, BEARER, strlen(BEARER)) == 0;
    return (is_secret(typed, guard->ticket) && !atomic_exchange(&guard->ticket_spent, true)) ||
           is_secret(typed, guard->token) || is_secret(cookie, guard->token) ||
           (bearer && is_secret(header + strlen(BEARER), guard->token));
}

static bool is_this_machine(const char *name)
{
    g_autofree char *local = g_strconcat(g_get_host_name(), ".local", nullptr);
    return g_ascii_strcasecmp(name, g_get_host_name()) == 0 || g_ascii_strcasecmp(name, local) == 0;
}

/* No site can make its own name look like an address. Any port will do, as a tunnel may change it.
 */
static bool is_our_host(const lk_listener *listener, const char *host)
{
    g_autofree char *name = nullptr;
    g_autofree char *address = g_strconcat("http://", host, nullptr);
    if (!host || strpbrk(host, "/@?#%") ||
        !g_uri_split_network(address, G_URI_FLAGS_NONE, nullptr, &name, nullptr, nullptr))
        return false;
    bool loopback;
    if (lk_is_address(name, &loopback))
        return loopback || !listener->loopback;
    return g_ascii_strcasecmp(name, "localhost") == 0 ||
           g_ascii_strcasecmp(name, listener->host) == 0 ||
           (!listener->loopback && is_this_machine(name));
}

/* Browsers leave Origin out of requests for images, but not Sec-Fetch-Site. A link from elsewhere
 * may lead to the page, and to nothing else. */
static bool is_our_origin(const lk_request *request, const char *host)
{
    const char *origin = lk_header(request, MHD_HTTP_HEADER_ORIGIN);
    const char *site = lk_header(request, "Sec-Fetch-Site");
    const char *scheme_end = origin ? strstr(origin, "://") : nullptr;
    if (origin && !(scheme_end && g_ascii_strcasecmp(scheme_end + strlen("://"), host) == 0))
        return false;
    return !site || g_str_equal(site, "same-origin") || g_str_equal(site, "none") ||
           g_str_equal(request->path, "/");
}

bool lk_guard_check(lk_guard *guard, lk_request *request)
{
    const char *host = lk_header(request, MHD_HTTP_HEADER_HOST);
    if (!is_our_host(&guard->listener, host))
        return lk_reject(request, LK_FORBIDDEN,
                         "this server does not go by that name; use the address that 'likeness "
                         "serve' printed, or give the name to it as --host");
    if (!is_our_origin(request, host))
        return lk_reject(request, LK_FORBIDDEN, "pages from other sites may not use this server");
    return has_token(guard, request) ||
           lk_reject(request, LK_UNAUTHORIZED,
                     "the token is missing, or from an earlier run; open the whole address that "
                     "'likeness serve' printed");
}

void lk_guard_set_cookie(const lk_guard *guard, lk_request *request)
{
    lk_reply_header(request, MHD_HTTP_HEADER_SET_COOKIE, "%s=%s; Path=/; HttpOnly; SameSite=Strict",
                    guard->cookie, guard->token);
}
