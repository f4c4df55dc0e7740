/* The file is a run of records, each with a checksum that also covers the versions of the code that
 * reached it. Runs append to it, and cut it at the first record that is not sound. Nothing is lost
 * but time if two do so at once. */
#include "dupes/docket.h"

#include "store/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    VERSION = 2 /* raise it whenever a pair could get another verdict */
};

typedef struct {
    uint64_t a, b; /* the first halves of the hashes */
    lk_verdict verdict;
    uint32_t checksum;
} record;

struct lk_docket {
    const lk_collection *collection;
    char *path;
    GHashTable *records;
    GArray *unsaved;
};

static guint hash_record(const void *r)
{
    return (guint)(((const record *)r)->a + 31 * ((const record *)r)->b);
}

static gboolean is_same_pair(const void *r, const void *s)
{
    return memcmp(r, s, offsetof(record, verdict)) == 0;
}

static uint32_t checksum(const lk_docket *docket, const record *r)
{
    uint64_t versions = (uint64_t)docket->collection->keypoints->version << 32 | VERSION;
    return (uint32_t)XXH3_64bits_withSeed(r, offsetof(record, checksum), versions);
}

static record record_of(const lk_docket *docket, lk_pair pair)
{
    record r = {};
    memcpy(&r.a, docket->collection->specimens[pair.a].hash, sizeof r.a);
    memcpy(&r.b, docket->collection->specimens[pair.b].hash, sizeof r.b);
    return r;
}

static void read_records(lk_docket *docket)
{
    g_autofree char *bytes = nullptr;
    size_t size = 0, sound = 0;
    g_file_get_contents(docket->path, &bytes, &size, nullptr);
    for (record r; sound + sizeof r <= size; sound += sizeof r) {
        memcpy(&r, bytes + sound, sizeof r);
        if (r.checksum != checksum(docket, &r))
            break;
        g_hash_table_add(docket->records, g_memdup2(&r, sizeof r));
    }
    if (sound < size && truncate(docket->path, (off_t)sound) != 0)
        unlink(docket->path);
}

lk_docket *lk_docket_open(const lk_collection *collection)
{
    lk_docket *docket = g_new(lk_docket, 1);
    *docket = (lk_docket){
        .collection = collection,
        .path = lk_cache_path(collection->db, collection->keypoints, "verdicts"),
        .records = g_hash_table_new_full(hash_record, is_same_pair, g_free, nullptr),
        .unsaved = g_array_new(FALSE, FALSE, sizeof(record)),
    };
    read_records(docket);
    return docket;
}

void lk_docket_close(lk_docket *docket)
{
    g_array_unref(docket->unsaved);
    g_hash_table_unref(docket->records);
    g_free(docket->path);
    g_free(docket);
}

const lk_verdict *lk_docket_find(const lk_docket *docket, lk_pair pair)
{
    record wanted = record_of(docket, pair);
    const record *found = g_hash_table_lookup(docket->records, &wanted);
    return found ? &found->verdict : nullptr;
}

void lk_docket_add(lk_docket *docket, lk_pair pair, lk_verdict verdict)
{
    record r = record_of(docket, pair);
    r.verdict = verdict;
    r.checksum = checksum(docket, &r);
    g_hash_table_add(docket->records, g_memdup2(&r, sizeof r));
    /* The files may be within reach next time. */
    if (verdict.pixels != LK_PIXELS_UNTESTED)
        g_array_append_val(docket->unsaved, r);
}

void lk_docket_save(lk_docket *docket)
{
    if (!docket->unsaved->len)
        return;
    g_autofree char *directory = g_path_get_dirname(docket->path);
    mkdir(directory, 0700);
    int file = open(docket->path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (file >= 0) {
        [[maybe_unused]] ssize_t written =
            write(file, docket->unsaved->data, docket->unsaved->len * sizeof(record));
        close(file);
    }
    g_array_set_size(docket->unsaved, 0);
}
