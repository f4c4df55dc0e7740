#include "listener.h"

#include "output.h"

#include <arpa/inet.h>
#include <errno.h>
#include <unistd.h>

#define USUAL_PORT "5453" /* LIKE, on a telephone */

bool lk_is_address(const char *text, bool *loopback)
{
    struct in_addr four;
    struct in6_addr six;
    bool is_four = inet_pton(AF_INET, text, &four) == 1;
    bool is_six = inet_pton(AF_INET6, text, &six) == 1;
    *loopback = is_four ? ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET
                        : is_six && IN6_IS_ADDR_LOOPBACK(&six);
    return is_four || is_six;
}

/* Returns the socket, or -1 and errno. */
static int open_socket(const struct addrinfo *address)
{
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return -1;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(fd, address->ai_addr, address->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

static void describe(lk_listener *listener, const char *host)
{
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    char number[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getsockname(listener->socket, (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, size, number, sizeof number, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    lk_is_address(number, &listener->loopback);
    listener->port = (unsigned)g_ascii_strtoull(port, nullptr, 10);

    bool everywhere = g_str_equal(number, "0.0.0.0") || g_str_equal(number, "::");
    host = everywhere ? "127.0.0.1" : host;
    g_snprintf(listener->host, sizeof listener->host, strchr(host, ':') ? "[%s]" : "%s", host);
}

static bool listen_at(const char *host, const char *port, lk_listener *listener, lk_error *error)
{
    struct addrinfo wanted = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM}, *found;
    int code = getaddrinfo(host, port, &wanted, &found);
    if (code)
        return lk_fail(error, LK_ERROR_NOT_FOUND,
                       "cannot listen on %s: %s; --host takes an address of this machine", host,
                       gai_strerror(code));
    listener->socket = -1;
    for (const struct addrinfo *a = found; a && listener->socket < 0; a = a->ai_next)
        listener->socket = open_socket(a);
    int cause = errno;
    freeaddrinfo(found);
    if (listener->socket < 0)
        return lk_fail(error, cause == EADDRINUSE ? LK_ERROR_BUSY : LK_ERROR_IO,
                       "cannot listen on %s, port %s: %s; %s", host, port, g_strerror(cause),
                       cause == EADDRNOTAVAIL ? "--host takes an address of this machine"
                                              : "--port 0 takes a free port");
    describe(listener, host);
    return true;
}

bool lk_listen(const char *host, const char *port, lk_listener *listener, lk_error *error)
{
    host = host ? host : "127.0.0.1";
    if (port && !g_ascii_string_to_unsigned(port, 10, 0, UINT16_MAX, nullptr, nullptr))
        return lk_refuse(error, "--port takes a number from 0 to 65535, not '%s'", port);
    return listen_at(host, port ? port : USUAL_PORT, listener, error) ||
           (!port && error->status == LK_ERROR_BUSY && listen_at(host, "0", listener, error));
}
