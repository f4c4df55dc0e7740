/* A column's file is a header and the records. The header's checksum covers the records, and what
 * they were derived from and how, so a torn, damaged or foreign file fails one test.
 *
 * No lock is needed. A file is never truncated, only replaced by renaming or appended to, and two
 * processes that append write the same bytes to the same places. */
#include "store/column.h"

#include "store/shelf.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
#include <xxhash.h>
#ifdef __x86_64__
#include <xxh_x86dispatch.h>
#endif

#define SUFFIX ".lkc"

typedef struct {
    uint64_t count;
    int64_t last_id;
    uint64_t checksum;
    uint8_t padding[40]; /* records start on a cache line */
} header;

typedef struct {
    lk_db *db;
    const lk_stored_method *method;
    const lk_column_spec *spec;
} column;

static char *cache_directory(const lk_db *db)
{
    return lk_db_directory(db) ? g_build_filename(lk_db_directory(db), "cache", NULL) : NULL;
}

char *lk_cache_path(const lk_db *db, const lk_stored_method *method, const char *name)
{
    g_autofree char *directory = cache_directory(db);
    g_autofree char *stem = g_uri_escape_string(method->name, NULL, FALSE);
    return directory ? g_strdup_printf("%s/%s.%s" SUFFIX, directory, stem, name) : NULL;
}

static uint64_t origin(const column *c, int64_t detail)
{
    int64_t facts[] = {c->method->epoch, c->spec->version, (int64_t)c->spec->size, detail};
    return XXH3_64bits(facts, sizeof facts);
}

static uint64_t checksum(const column *c, const header *h, const void *records)
{
    return XXH3_64bits_withSeed(records, h->count * c->spec->size, origin(c, h->last_id));
}

static bool has_descriptor(const column *c, int64_t id)
{
    lk_stored_descriptor first;
    g_autoptr(lk_cursor) row = lk_descriptors_from(c->db, c->method, id);
    return lk_descriptor_next(c->db, c->method, row, &first) && first.key.id == id;
}

/* The file's records, if they are a leading part of the column. */
static lk_records map_sound(const column *c, int file)
{
    lk_records sound = {.mapped = true};
    g_autoptr(GMappedFile) map =
        fstat(file, &sound.file) ? NULL : g_mapped_file_new_from_fd(file, FALSE, NULL);
    if (!map || g_mapped_file_get_length(map) < sizeof(header))
        return (lk_records){0};
    g_autoptr(GBytes) whole = g_mapped_file_get_bytes(map);
    const header *mapped = g_bytes_get_data(whole, NULL), h = *mapped;
    if (h.count > (g_bytes_get_size(whole) - sizeof h) / c->spec->size ||
        !has_descriptor(c, h.last_id) || checksum(c, &h, mapped + 1) != h.checksum)
        return (lk_records){0};
    sound.block = g_bytes_new_from_bytes(whole, sizeof h, h.count * c->spec->size);
    sound.count = h.count;
    sound.last_id = h.last_id;
    return sound;
}

static void derive(const lk_column_spec *spec, const lk_stored_descriptor *source, void *record)
{
    if (spec->derive)
        spec->derive(source, record);
    else
        spec->encode(source->descriptor, record);
}

/* Adds a record for each descriptor after the last that has one. */
static void extend(const column *c, lk_records *records)
{
    g_autoptr(lk_cursor) row = lk_descriptors_from(c->db, c->method, records->last_id + 1);
    g_autofree void *aligned = g_malloc(c->method->size);
    for (lk_stored_descriptor source; lk_descriptor_next(c->db, c->method, row, &source);) {
        source.descriptor.data = memcpy(aligned, source.descriptor.data, source.descriptor.size);
        derive(c->spec, &source, lk_records_add(records, c->spec->size));
        records->last_id = source.key.id;
    }
}

/* Writes the records after the first `kept`, and then the header that vouches for them. */
static bool store(const column *c, const lk_records *records, size_t kept, int file)
{
    const char *bytes = g_bytes_get_data(records->block, NULL);
    for (size_t at = kept * c->spec->size, end = records->count * c->spec->size; at < end;) {
        ssize_t written = pwrite(file, bytes + at, end - at, (off_t)(sizeof(header) + at));
        if (written <= 0)
            return false;
        at += (size_t)written;
    }
    header h = {.count = records->count, .last_id = records->last_id};
    h.checksum = checksum(c, &h, bytes);
    return pwrite(file, &h, sizeof h, 0) == sizeof h;
}

static void replace(const column *c, const lk_records *records, const char *path)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *unfinished = g_strconcat(path, ".XXXXXX", NULL);
    mkdir(directory, 0700);
    int file = g_mkstemp_full(unfinished, O_WRONLY | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    unlink(path); /* with nothing to overwrite, the file system need not wait for the disk */
    if (!store(c, records, 0, file) || rename(unfinished, path) != 0)
        unlink(unfinished);
    close(file);
}

static lk_records load(const column *c, const char *path)
{
    int file = path ? open(path, (access(path, W_OK) ? O_RDONLY : O_RDWR) | O_CLOEXEC) : -1;
    lk_records records = map_sound(c, file);
    size_t kept = records.count;
    extend(c, &records);
    if (path && records.count > kept && lk_db_ok(c->db, NULL) &&
        !(kept && store(c, &records, kept, file)))
        replace(c, &records, path);
    if (file >= 0)
        close(file);
    return records;
}

static GBytes *leading(const column *c, const lk_records *records, size_t count)
{
    return records->block ? g_bytes_new_from_bytes(records->block, 0,
                                                   MIN(count, records->count) * c->spec->size)
                          : g_bytes_new(NULL, 0);
}

/* A mapping shows whatever is written to its file afterwards. */
static bool is_untouched(const lk_records *records, const char *path)
{
    struct stat now;
    return !records->mapped ||
           (stat(path, &now) == 0 && now.st_ino == records->file.st_ino &&
            now.st_size == records->file.st_size &&
            memcmp(&now.st_ctim, &records->file.st_ctim, sizeof now.st_ctim) == 0);
}

/* A snapshot may be older than the shelf, which another thread has moved on. A newer one adds to
 * the shelf alone: the file is left for the next process to mend. */
static GBytes *from_shelf(const column *c, const char *path, lk_shelved *place)
{
    lk_records *records = &place->records;
    uint64_t ours = origin(c, (int64_t)lk_db_loan(c->db)->inode);
    int64_t last_id = lk_descriptor_last(c->db, c->method);
    bool usable = records->block && place->origin == ours && is_untouched(records, path);
    if (usable && last_id < records->last_id)
        return leading(c, records, lk_descriptor_count(c->db, c->method));
    if (usable && has_descriptor(c, records->last_id)) {
        extend(c, records);
    } else {
        lk_records_clear(records);
        *records = load(c, path);
        place->origin = ours;
    }
    return leading(c, records, records->count);
}

GBytes *lk_column_open(lk_db *db, const lk_stored_method *method, const lk_column_spec *spec)
{
    column c = {db, method, spec};
    g_autofree char *path = lk_cache_path(db, method, spec->name);
    if (!lk_db_loan(db)->shelf) {
        g_auto(lk_records) records = load(&c, path);
        return leading(&c, &records, records.count);
    }
    lk_shelved *place = lk_shelf_place(lk_db_loan(db)->shelf, path);
    g_mutex_lock(&place->lock);
    GBytes *records = from_shelf(&c, path, place);
    g_mutex_unlock(&place->lock);
    return records;
}

/* Our files alone, unfinished ones included: the index may be in a folder that had a cache/ before.
 */
static GPtrArray *list_cache(const lk_db *db)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *directory = cache_directory(db);
    g_autoptr(GDir) listing = directory ? g_dir_open(directory, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (strstr(name, SUFFIX))
            g_ptr_array_add(paths, g_build_filename(directory, name, NULL));
    return paths;
}

void lk_cache_clear(const lk_db *db)
{
    g_autoptr(GPtrArray) paths = list_cache(db);
    for (guint i = 0; i < paths->len; i++)
        if (!g_str_has_suffix(paths->pdata[i], LK_LASTING SUFFIX))
            unlink(paths->pdata[i]);
}

uint64_t lk_cache_size(const lk_db *db)
{
    g_autoptr(GPtrArray) paths = list_cache(db);
    uint64_t size = 0;
    struct stat status;
    for (guint i = 0; i < paths->len; i++)
        size += stat(paths->pdata[i], &status) == 0 ? (uint64_t)status.st_size : 0;
    return size;
}
