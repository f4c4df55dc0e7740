/* A column's file is a header and the records. The header's checksum covers the records, and what
 * they were derived from and how, so a torn, damaged or foreign file fails one test.
 *
 * No lock is needed. A file is never truncated, only replaced by renaming or appended to, and two
 * processes that append write the same bytes to the same places. */
#include "store/column.h"

#include <fcntl.h>
#include <sys/stat.h>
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

static uint64_t checksum(const column *c, const header *h, const void *records)
{
    int64_t origin[] = {c->method->epoch, c->spec->version, (int64_t)c->spec->size, h->last_id};
    return XXH3_64bits_withSeed(records, h->count * c->spec->size,
                                XXH3_64bits(origin, sizeof origin));
}

static bool has_descriptor(const column *c, int64_t id)
{
    lk_stored_descriptor first;
    g_autoptr(lk_cursor) row = lk_descriptors_from(c->db, c->method, id);
    return lk_descriptor_next(c->db, c->method, row, &first) && first.key.id == id;
}

/* The file's records, if they are a leading part of the column, with its header in `h`. */
static GBytes *map_sound(const column *c, int file, header *h)
{
    g_autoptr(GMappedFile) map = file < 0 ? NULL : g_mapped_file_new_from_fd(file, FALSE, NULL);
    if (!map || g_mapped_file_get_length(map) < sizeof *h)
        return NULL;
    g_autoptr(GBytes) whole = g_mapped_file_get_bytes(map);
    const header *mapped = g_bytes_get_data(whole, NULL);
    *h = *mapped;
    if (h->count > (g_bytes_get_size(whole) - sizeof *h) / c->spec->size ||
        !has_descriptor(c, h->last_id) || checksum(c, h, mapped + 1) != h->checksum)
        return NULL;
    return g_bytes_new_from_bytes(whole, sizeof *h, h->count * c->spec->size);
}

static void derive(const lk_column_spec *spec, const lk_stored_descriptor *source, void *record)
{
    if (spec->derive)
        spec->derive(source, record);
    else
        spec->encode(source->descriptor, record);
}

/* A whole new file: `sound`, then records for the descriptors after it. NULL if there are none. */
static GString *extend(const column *c, GBytes *sound, header h)
{
    lk_stored_descriptor source;
    g_autoptr(lk_cursor) row = lk_descriptors_from(c->db, c->method, h.last_id + 1);
    if (!lk_descriptor_next(c->db, c->method, row, &source))
        return NULL;

    GString *image = g_string_new_len((const char *)&h, sizeof h);
    g_string_append_len(image, g_bytes_get_data(sound, NULL), (gssize)g_bytes_get_size(sound));
    g_autofree void *aligned = g_malloc(c->method->size);
    do {
        source.descriptor.data = memcpy(aligned, source.descriptor.data, source.descriptor.size);
        g_string_set_size(image, image->len + c->spec->size);
        derive(c->spec, &source, memset(image->str + image->len - c->spec->size, 0, c->spec->size));
        h.last_id = source.key.id;
        h.count++;
    } while (lk_descriptor_next(c->db, c->method, row, &source));

    h.checksum = checksum(c, &h, image->str + sizeof h);
    memcpy(image->str, &h, sizeof h);
    return image;
}

static bool append(int file, const GString *image, size_t kept)
{
    size_t start = sizeof(header) + kept, rest = image->len - start;
    return pwrite(file, image->str + start, rest, (off_t)start) == (ssize_t)rest &&
           pwrite(file, image->str, sizeof(header), 0) == sizeof(header);
}

static void replace(const char *path, const GString *image)
{
    g_autofree char *directory = g_path_get_dirname(path);
    mkdir(directory, 0700);
    unlink(path); /* with nothing to overwrite, GLib need not wait for the disk */
    g_file_set_contents_full(path, image->str, (gssize)image->len,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                             0600, NULL);
}

static GBytes *bring_up_to_date(const column *c, const char *path, int file)
{
    header h;
    g_autoptr(GBytes) sound = map_sound(c, file, &h);
    if (!sound) {
        sound = g_bytes_new(NULL, 0);
        h = (header){0};
    }
    GString *image = extend(c, sound, h);
    if (!image)
        return g_steal_pointer(&sound);
    if (path && lk_db_ok(c->db, NULL) && !(h.count && append(file, image, g_bytes_get_size(sound))))
        replace(path, image);
    g_autoptr(GBytes) whole = g_string_free_to_bytes(image);
    return g_bytes_new_from_bytes(whole, sizeof h, g_bytes_get_size(whole) - sizeof h);
}

GBytes *lk_column_open(lk_db *db, const lk_stored_method *method, const lk_column_spec *spec)
{
    g_autofree char *path = lk_cache_path(db, method, spec->name);
    int file = path ? open(path, (access(path, W_OK) ? O_RDONLY : O_RDWR) | O_CLOEXEC) : -1;
    GBytes *records = bring_up_to_date(&(column){db, method, spec}, path, file);
    if (file >= 0)
        close(file);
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
