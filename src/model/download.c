#include "model/download.h"

#include "base/library.h"
#include "build_facts.h"

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <errno.h>
#include <unistd.h>

/* clang-format off */
#define EACH(X) \
    X(curl_easy_init) X(curl_easy_setopt) X(curl_easy_perform) X(curl_easy_getinfo) \
    X(curl_easy_header) X(curl_easy_strerror) X(curl_easy_cleanup)
/* clang-format on */

static struct {
    EACH(LK_LIBRARY_POINTER)
} api;

static lk_library library = {"libcurl.so.4", "libcurl4", EACH(LK_LIBRARY_NAME), &api, false};

enum {
    PATIENCE = 60, /* seconds without a byte */
    MOST_REDIRECTIONS = 10,
    MEGABYTE = 1000000,
};

struct lk_client {
    CURL *curl;
    lk_meter *meter;
    char reason[CURL_ERROR_SIZE];
    lk_error failure; /* of a callback */
    int fd;
    uint64_t done, size;
};

#define SET(client, option, value) (api.curl_easy_setopt)((client)->curl, CURLOPT_##option, value)

static size_t receive(char *bytes, size_t one, size_t count, void *context)
{
    lk_client *client = context;
    if (count * one > client->size - client->done) {
        lk_set_error(&client->failure, LK_ERROR_IO, "the server sends more than it announced");
        return 0;
    }
    for (size_t left = count; left;) {
        ssize_t written = write(client->fd, bytes + count - left, left);
        if (written < 0 && errno != EINTR) {
            lk_set_errno(&client->failure, "cannot write to the cache");
            return 0;
        }
        left -= MAX(written, 0);
    }
    client->done += count;
    return count;
}

static int tell(void *context, [[maybe_unused]] curl_off_t a, [[maybe_unused]] curl_off_t b,
                [[maybe_unused]] curl_off_t c, [[maybe_unused]] curl_off_t d)
{
    lk_client *client = context;
    lk_meter_start(client->meter, "downloading megabytes", client->size / MEGABYTE);
    return !lk_meter_reach(client->meter, client->done / MEGABYTE, &client->failure);
}

static const char *certificates(void)
{
    static const char *const names[] = {"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"};
    for (size_t n = 0; n < G_N_ELEMENTS(names); n++)
        if (g_getenv(names[n]) && *g_getenv(names[n]))
            return g_getenv(names[n]);
    return nullptr;
}

lk_client *lk_client_new(const char *token, lk_meter *meter, lk_error *error)
{
    if (!lk_library_load(&library, error))
        return nullptr;
    lk_client *client = g_new(lk_client, 1);
    *client = (lk_client){.curl = api.curl_easy_init(), .meter = meter};
    SET(client, USERAGENT, "likeness/" LK_VERSION);
    SET(client, PROTOCOLS_STR, "http,https");
    SET(client, FOLLOWLOCATION, 1L);
    SET(client, MAXREDIRS, (long)MOST_REDIRECTIONS);
    SET(client, NOSIGNAL, 1L);
    SET(client, CONNECTTIMEOUT, (long)PATIENCE / 3);
    SET(client, LOW_SPEED_LIMIT, 1L);
    SET(client, LOW_SPEED_TIME, (long)PATIENCE);
    SET(client, ERRORBUFFER, client->reason);
    SET(client, WRITEFUNCTION, receive);
    SET(client, WRITEDATA, client);
    SET(client, XFERINFOFUNCTION, tell);
    SET(client, XFERINFODATA, client);
    SET(client, NOPROGRESS, 0L);
    if (certificates())
        SET(client, CAINFO, certificates());
    if (token) {
        SET(client, HTTPAUTH, CURLAUTH_BEARER);
        SET(client, XOAUTH2_BEARER, token);
    }
    return client;
}

void lk_client_free(lk_client *client)
{
    if (client)
        api.curl_easy_cleanup(client->curl);
    g_free(client);
}

static CURLcode transfer(lk_client *client, const char *url, bool body)
{
    SET(client, URL, url);
    SET(client, NOBODY, (long)!body);
    SET(client, FAILONERROR, (long)body);
    SET(client, RESUME_FROM_LARGE, (curl_off_t)client->done);
    return api.curl_easy_perform(client->curl);
}

static bool check(const lk_client *client, CURLcode code, lk_error *error)
{
    if (client->failure.status)
        return lk_fail_as(error, &client->failure);
    return !code || lk_fail(error, LK_ERROR_IO, "%s",
                            *client->reason ? client->reason : api.curl_easy_strerror(code));
}

long lk_client_ask(lk_client *client, const char *url, lk_error *error)
{
    long status = 0;
    client->done = client->size = 0;
    if (check(client, transfer(client, url, false), error))
        (api.curl_easy_getinfo)(client->curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

const char *lk_client_header(lk_client *client, const char *name, bool anywhere)
{
    struct curl_header *header;
    for (int hop = anywhere ? 0 : -1; hop <= (anywhere ? MOST_REDIRECTIONS : -1); hop++)
        if (api.curl_easy_header(client->curl, name, 0, CURLH_HEADER, hop, &header) == CURLHE_OK)
            return header->value;
    return nullptr;
}

static bool start_over(lk_client *client, lk_error *error)
{
    client->done = 0;
    return ftruncate(client->fd, 0) == 0 || lk_fail_errno(error, "cannot write to the cache");
}

bool lk_client_fetch(lk_client *client, const char *url, int fd, uint64_t size, lk_error *error)
{
    client->fd = fd;
    client->size = size;
    client->done = (uint64_t)lseek(fd, 0, SEEK_END);
    if (client->done > size && !start_over(client, error))
        return false;
    for (uint64_t furthest = client->done; client->done < size; furthest = client->done) {
        CURLcode code = transfer(client, url, true);
        if (code == CURLE_RANGE_ERROR) {
            if (!start_over(client, error))
                return false;
            code = transfer(client, url, true);
        }
        if (client->failure.status || (client->done <= furthest && client->done < size))
            return check(client, code ? code : CURLE_PARTIAL_FILE, error);
    }
    return true;
}
