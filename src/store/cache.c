/* A file is a header and the contents. The header's checksum covers the contents, and what they
 * were made from and how, so a torn, damaged or foreign file fails one test. It is a sum over
 * segments, which threads can share and which grows with the file.
 *
 * Readers need no lock. A file is never truncated, only replaced by renaming or appended to, and
 * two processes that append write the same bytes to the same places. */
#include "store/cache.h"

#include "base/pool.h"
#include "store/shelf.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>
#ifdef __x86_64__
#include <xxh_x86dispatch.h>
#endif

#define SUFFIX ".lkc"

enum {
    /* Also the size of a write. Linux then keeps the file in huge pages, which map at no cost. */
    SEGMENT = 2 << 20,
    SMALL = 64 << 20, /* a file whose pages are not worth a system call to keep out */
};

typedef struct {
    uint64_t size;
    int64_t last_id;
    uint64_t checksum;
    uint8_t padding[40];
} header;

typedef struct {
    lk_cache cache;
    const lk_cache_entry *entry;
    const char *path;
    uint64_t origin;
} request;

static void clear_cached(void *data)
{
    lk_cached *cached = data;
    if (cached->file < 0) {
        free((void *)cached->data);
        return;
    }
    munmap((header *)cached->data - 1, sizeof(header) + cached->size);
    close(cached->file);
}

void lk_cached_unref(lk_cached *cached)
{
    if (cached)
        g_atomic_rc_box_release_full(cached, clear_cached);
}

bool lk_cached_read(const lk_cached *cached, size_t offset, size_t size, void *out)
{
    if (offset + size > cached->size)
        return false;
    return cached->file < 0 || cached->size <= SMALL
               ? memcpy(out, (const char *)cached->data + offset, size) != nullptr
               : pread(cached->file, out, size, (off_t)(sizeof(header) + offset)) == (ssize_t)size;
}

void lk_cached_rest(const lk_cached *cached)
{
    if (cached->file >= 0)
        madvise((header *)cached->data - 1, sizeof(header) + cached->size, MADV_DONTNEED);
}

/* NULL if the file is shorter than the header says. */
static lk_cached *map(const request *r, int file, header h)
{
    lk_cached cached = {.size = h.size, .last_id = h.last_id, .origin = r->origin};
    if (fstat(file, &cached.status) != 0 || h.size > (size_t)cached.status.st_size - sizeof h ||
        (cached.file = fcntl(file, F_DUPFD_CLOEXEC, 0)) < 0)
        return nullptr;
    header *start = mmap(nullptr, sizeof h + h.size, PROT_READ, MAP_SHARED, file, 0);
    if (start == MAP_FAILED) {
        close(cached.file);
        return nullptr;
    }
    if (h.size > SEGMENT)
        madvise(start, sizeof h + h.size, MADV_HUGEPAGE);
    cached.data = start + 1;
    return g_atomic_rc_box_dup(sizeof cached, &cached);
}

typedef struct {
    const char *data;
    size_t first;
    _Atomic uint64_t sum;
} summing;

static bool add_segment(size_t task, [[maybe_unused]] unsigned worker, void *context)
{
    summing *s = context;
    s->sum += XXH3_64bits_withSeed(s->data + (s->first + task) * SEGMENT, SEGMENT, s->first + task);
    return true;
}

/* Reads only what follows `start`, which is NULL or a leading part that was verified before. */
static uint64_t checksum(const request *r, lk_cached *cached, const lk_cached *start)
{
    size_t size = r->entry->unchecked ? 0 : cached->size, whole = size / SEGMENT;
    summing s = {cached->data, start && size ? start->size / SEGMENT : 0, start ? start->sum : 0};
    lk_parallel(r->cache.threads, whole - s.first, add_segment, &s);
    cached->sum = s.sum;
    uint64_t facts[] = {r->origin, cached->size, (uint64_t)cached->last_id, cached->sum,
                        XXH3_64bits(s.data + whole * SEGMENT, size % SEGMENT)};
    return XXH3_64bits(facts, sizeof facts);
}

static bool has_descriptor(lk_cache cache, int64_t id)
{
    lk_stored_descriptor first;
    g_autoptr(lk_cursor) row = lk_descriptors_from(cache.db, cache.method, id);
    return lk_descriptor_next(cache.db, cache.method, row, &first) && first.key.id == id;
}

static lk_cached *load(const request *r)
{
    int file = open(r->path, (access(r->path, W_OK) ? O_RDONLY : O_RDWR) | O_CLOEXEC);
    if (file < 0)
        return nullptr;
    header h;
    bool ours = pread(file, &h, sizeof h, 0) == sizeof h && has_descriptor(r->cache, h.last_id);
    g_autoptr(lk_cached) cached = ours ? map(r, file, h) : nullptr;
    close(file);
    return cached && checksum(r, cached, nullptr) == h.checksum ? g_steal_pointer(&cached)
                                                                : nullptr;
}

/* The last id, or 0 if the catalogue failed. */
static int64_t fill(const request *r, const lk_cached *start, FILE *out)
{
    int64_t last_id = r->entry->fill(r->entry->context, start ? start->last_id : 0, out);
    return lk_db_ok(r->cache.db, nullptr) ? last_id : 0;
}

/* Writes what follows `start`, if there is one, and then the header that vouches for it all. */
static lk_cached *write_to(const request *r, int file, const lk_cached *start)
{
    g_autofree char *buffer = g_malloc(SEGMENT);
    int copy = fcntl(file, F_DUPFD_CLOEXEC, 0);
    FILE *out = copy < 0 ? nullptr : fdopen(copy, "w");
    if (!out) {
        close(copy);
        return nullptr;
    }
    setvbuf(out, buffer, _IOFBF, SEGMENT);
    header h = {};
    if (start)
        fseeko(out, (off_t)(sizeof h + start->size), SEEK_SET);
    else
        fwrite(&h, sizeof h, 1, out);
    h.last_id = fill(r, start, out);
    h.size = (uint64_t)ftello(out) - sizeof h;
    bool written = !ferror(out);
    written &= fclose(out) == 0;
    g_autoptr(lk_cached) cached = written && h.last_id ? map(r, file, h) : nullptr;
    h.checksum = cached ? checksum(r, cached, start) : 0;
    return cached && pwrite(file, &h, sizeof h, 0) == sizeof h ? g_steal_pointer(&cached) : nullptr;
}

static bool is_at(const char *path, const struct stat *status, struct stat *now)
{
    return stat(path, now) == 0 && now->st_ino == status->st_ino;
}

/* The unfinished file has one name, so that a killed run's is used again and does not pile up. Its
 * lock keeps two processes from writing it at once. */
static lk_cached *replace(const request *r)
{
    g_autofree char *directory = g_path_get_dirname(r->path);
    g_autofree char *unfinished = g_strconcat(r->path, ".part", nullptr);
    mkdir(directory, 0700);
    int file = open(unfinished, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return nullptr;
    lk_cached *cached = nullptr;
    struct stat status;
    if (flock(file, LOCK_EX | LOCK_NB) == 0 && fstat(file, &status) == 0 &&
        is_at(unfinished, &status, &(struct stat){})) {
        unlink(r->path); /* with nothing to overwrite, the file system need not wait for the disk */
        cached = !status.st_size || ftruncate(file, 0) == 0 ? write_to(r, file, nullptr) : nullptr;
        if (!cached || rename(unfinished, r->path) != 0)
            unlink(unfinished);
    }
    close(file);
    return cached;
}

static lk_cached *make_in_memory(const request *r, const lk_cached *start)
{
    lk_cached cached = {.file = -1, .origin = r->origin};
    FILE *out = open_memstream((char **)&cached.data, &cached.size);
    if (out && start)
        fwrite(start->data, 1, start->size, out);
    cached.last_id = out ? fill(r, start, out) : 0;
    if (!out || ferror(out) || fclose(out) != 0)
        g_error("out of memory"); /* as any allocation by GLib would */
    cached.size = cached.last_id ? cached.size : 0;
    return g_atomic_rc_box_dup(sizeof cached, &cached);
}

static lk_cached *make(const request *r, const lk_cached *start)
{
    lk_cached *made = start && start->file >= 0 ? write_to(r, start->file, start) : nullptr;
    if (!start && r->path)
        made = replace(r);
    if (made)
        fstat(made->file, &made->status);
    return made ? made : make_in_memory(r, start);
}

/* A mapping shows whatever is written to its file afterwards. */
static bool is_untouched(const lk_cached *cached, const char *path)
{
    struct stat now;
    return !path || cached->file < 0 ||
           (is_at(path, &cached->status, &now) && now.st_size == cached->status.st_size &&
            memcmp(&now.st_ctim, &cached->status.st_ctim, sizeof now.st_ctim) == 0);
}

static bool still_serves(const request *r, const lk_shelved *place)
{
    const lk_cached *cached = place->cached;
    return cached && cached->last_id && cached->origin == r->origin &&
           place->catalogue == lk_db_loan(r->cache.db)->inode && is_untouched(cached, r->path) &&
           (lk_descriptor_last(r->cache.db, r->cache.method) < cached->last_id ||
            has_descriptor(r->cache, cached->last_id));
}

static lk_cached *obtain(const request *r, lk_shelved *place)
{
    if (!still_serves(r, place)) {
        lk_cached_unref(place->cached);
        place->cached = r->path ? load(r) : nullptr;
        place->catalogue = lk_db_loan(r->cache.db)->inode;
    }
    if (!place->cached || place->cached->last_id < r->entry->least_id) {
        g_autoptr(lk_cached) old = place->cached;
        if (!r->entry->grows)
            g_clear_pointer(&old, lk_cached_unref);
        else if (old)
            lk_cached_rest(old);
        place->cached = make(r, old);
    }
    return g_atomic_rc_box_acquire(place->cached);
}

lk_cached *lk_cache_obtain(lk_cache cache, const lk_cache_entry *entry)
{
    g_autofree char *path = lk_cache_path(cache.db, cache.method, entry->name);
    request r = {cache, entry, path,
                 XXH3_64bits_withSeed(&entry->recipe, sizeof entry->recipe, cache.method->epoch)};
    lk_shelf *shelf = lk_db_loan(cache.db)->shelf;
    g_auto(lk_shelved) own = {};
    lk_shelved *place = shelf ? lk_shelf_place(shelf, path) : &own;
    g_mutex_lock(&place->lock);
    lk_cached *cached = obtain(&r, place);
    g_mutex_unlock(&place->lock);
    return cached;
}

static char *cache_directory(const lk_db *db)
{
    return lk_db_directory(db) ? g_build_filename(lk_db_directory(db), "cache", nullptr) : nullptr;
}

char *lk_cache_path(const lk_db *db, const lk_stored_method *method, const char *name)
{
    g_autofree char *directory = cache_directory(db);
    g_autofree char *stem = g_uri_escape_string(method->name, nullptr, FALSE);
    return directory ? g_strdup_printf("%s/%s.%s" SUFFIX, directory, stem, name) : nullptr;
}

/* Our files alone, unfinished ones included: the index may be in a folder that had a cache/ before.
 */
static GPtrArray *list_cache(const lk_db *db)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *directory = cache_directory(db);
    g_autoptr(GDir) listing = directory ? g_dir_open(directory, 0, nullptr) : nullptr;
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (strstr(name, SUFFIX))
            g_ptr_array_add(paths, g_build_filename(directory, name, nullptr));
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
