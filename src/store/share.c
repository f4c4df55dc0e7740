#include "store/share.h"

#include "base/path.h"

#include <xxhash.h>

enum {
    MOST_SHARDS = 10000
};

static char *simplified(char *share)
{
    if (!strchr(share, '0'))
        *share = '\0';
    return share;
}

char *lk_share_new(size_t number, size_t count, lk_error *error)
{
    if (number < 1 || number > count || count > MOST_SHARDS) {
        lk_set_error(error, LK_ERROR_USAGE,
                     "there is no shard %zu/%zu; shards count from 1/N to N/N, with N up to %d",
                     number, count, MOST_SHARDS);
        return nullptr;
    }
    char *share = g_strnfill(count, '0');
    share[number - 1] = '1';
    return simplified(share);
}

bool lk_share_holds(const char *share, const char *path)
{
    g_autofree char *stem = lk_path_stem(path);
    return share[XXH3_64bits(stem, strlen(stem)) % strlen(share)] == '1';
}

char *lk_share_union(const char *a, const char *b)
{
    char *both = g_strdup(*b ? a : b);
    for (size_t n = 0; both[n]; n++)
        both[n] = MAX(a[n], b[n]);
    return simplified(both);
}

size_t lk_share_count(const char *share, char digit)
{
    size_t count = 0;
    for (; *share; share++)
        count += *share == digit;
    return count;
}

char *lk_share_name(const char *share, char digit)
{
    if (!*share)
        return g_strdup("all");
    GString *name = g_string_new(lk_share_count(share, digit) == 1 ? "shard" : "shards");
    char separator = ' ';
    for (const char *first = share, *end; (first = strchr(first, digit)); first = end) {
        end = first + strspn(first, (char[]){digit, '\0'});
        g_string_append_printf(name, "%c%td", separator, first - share + 1);
        if (end - first > 1)
            g_string_append_printf(name, "-%td", end - share);
        separator = ',';
    }
    g_string_append_printf(name, "/%zu", strlen(share));
    return g_string_free(name, FALSE);
}
