#include "dupes/collection.h"

#include "base/lock.h"
#include "feature/methods.h"
#include "media/preview.h"
#include "media/reader.h"
#include "search/plan.h"
#include "store/dismissals.h"
#include "store/files.h"
#include "store/index.h"

typedef enum {
    OUTSIDE,
    ASKED,
    REFERENCE,
} role;

static bool assign(lk_db *db, GHashTable *roles, const char *path, role given, lk_error *error)
{
    char *known = lk_files_known_as(db, path);
    if (!known)
        return lk_db_ok(db, error) &&
               lk_fail(error, LK_ERROR_NOT_FOUND,
                       "%s is not in the index; run 'likeness index' on it", path);
    role earlier = GPOINTER_TO_INT(g_hash_table_lookup(roles, known));
    g_hash_table_insert(roles, known, GINT_TO_POINTER(given));
    return earlier == OUTSIDE || earlier == given ||
           lk_fail(error, LK_ERROR_USAGE,
                   "%s cannot be held against itself; name two different folders", path);
}

/* The role of each path that the options name. */
static GHashTable *assign_roles(lk_db *db, const lk_dupes_options *options, lk_error *error)
{
    g_autoptr(GHashTable) roles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (const char *const *path = options->paths; path && *path; path++)
        if (!assign(db, roles, *path, ASKED, error))
            return nullptr;
    if (!g_hash_table_size(roles))
        g_hash_table_insert(roles, g_strdup(""), GINT_TO_POINTER(ASKED));
    if (options->against && !assign(db, roles, options->against, REFERENCE, error))
        return nullptr;
    return g_steal_pointer(&roles);
}

/* That of the deepest path that holds the file. */
static role role_of(GHashTable *roles, const char *name)
{
    g_autofree char *path = g_strdup(name);
    for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
        *end = '\0';
        role found = GPOINTER_TO_INT(g_hash_table_lookup(roles, path));
        if (found != OUTSIDE)
            return found;
    }
    return OUTSIDE;
}

static void read_facts(lk_cursor *row, lk_specimen *s)
{
    size_t size;
    const void *hash = lk_blob_at(row, 7, &size);
    *s = (lk_specimen){
        .item = lk_int_at(row, 6),
        .format = g_intern_string(lk_text_at(row, 8)),
        .width = (int)lk_int_at(row, 9),
        .height = (int)lk_int_at(row, 10),
        .taken = lk_int_at(row, 11),
        .camera = lk_int_at(row, 12),
        .still = lk_int_at(row, 13) == LK_KIND_IMAGE,
        .sequence = lk_int_at(row, 14),
        .raw = g_str_equal(lk_text_at(row, 8), "raw"),
    };
    if (size == sizeof s->hash)
        memcpy(s->hash, hash, size);
}

/* Nobody may be told to keep a file that has gone. One on a drive that is away is marked so. */
static bool is_stale(lk_cursor *row)
{
    struct stat now;
    return lk_int_at(row, 4) != LK_FILE_OFFLINE &&
           (stat(lk_text_at(row, 0), &now) != 0 || now.st_size != lk_int_at(row, 1) ||
            lk_nanoseconds(now.st_mtim) != lk_int_at(row, 15));
}

static void add_holder(lk_collection *c, lk_cursor *row, role given)
{
    if (!c->count || c->specimens[c->count - 1].item != lk_int_at(row, 6))
        read_facts(row, &c->specimens[c->count++]);
    lk_holder holder = {
        .name = g_string_chunk_insert(c->names, lk_text_at(row, 0)),
        .size = lk_int_at(row, 1),
        .device = lk_int_at(row, 2),
        .inode = lk_int_at(row, 3),
        .offline = lk_int_at(row, 4) == LK_FILE_OFFLINE,
        .linked = lk_int_at(row, 5),
        .reference = given == REFERENCE,
    };
    g_array_append_val(c->holders, holder);
    lk_specimen *s = &c->specimens[c->count - 1];
    s->holder_count++;
    s->reference |= given == REFERENCE;
    s->asked |= given == ASKED;
}

static void load_files(lk_collection *c, GHashTable *roles)
{
    /* The pages that a narrow search leaves untouched cost nothing. */
    c->specimens = g_new0(lk_specimen, lk_run(c->db, "SELECT count(*) FROM item"));
    g_autoptr(lk_cursor) row = lk_select(
        c->db, "SELECT name, size, device, inode, state, linked,"
               " item.id, hash, format, width, height, taken, camera IS NOT NULL, kind,"
               " sequence, mtime"
               " FROM shown JOIN item ON item.id = shown.item ORDER BY hash, item.id, name");
    while (lk_next(row)) {
        role given = role_of(roles, lk_text_at(row, 0));
        if (given != OUTSIDE && is_stale(row))
            c->stale++;
        else if (given != OUTSIDE)
            add_holder(c, row, given);
    }
    for (uint32_t n = 0, first = 0; n < c->count; first += c->specimens[n++].holder_count)
        c->specimens[n].holders = &g_array_index(c->holders, lk_holder, first);
}

static void load_stars(lk_collection *c, lk_specimen *s)
{
    /* One frame says nothing of a video, so only still images are copies by their looks. */
    if (lk_format_info(lk_format_called(s->format))->kind != LK_KIND_IMAGE) {
        s->stars = (lk_constellation){};
        return;
    }
    g_autoptr(lk_cursor) row = lk_descriptors_of(c->db, c->keypoints, s->item);
    lk_stored_descriptor stored;
    if (lk_descriptor_next(c->db, c->keypoints, row, &stored) &&
        stored.descriptor.size == sizeof s->stars)
        memcpy(&s->stars, stored.descriptor.data, sizeof s->stars);
    else
        c->undescribed += s->still;
    const lk_constellation *sound =
        lk_constellation_in((lk_descriptor){&s->stars, sizeof s->stars});
    if (sound != &s->stars)
        s->stars = *sound;
}

static int by_hash(const void *hash, const void *specimen)
{
    return memcmp(hash, ((const lk_specimen *)specimen)->hash, sizeof(lk_hash));
}

static void load_dismissals(lk_collection *c)
{
    g_autoptr(lk_cursor) row = lk_dismissals(c->db);
    for (const uint8_t *hashes[2]; c->count && lk_dismissal_next(row, hashes);) {
        const lk_specimen *a = bsearch(hashes[0], c->specimens, c->count, sizeof *a, by_hash);
        const lk_specimen *b = bsearch(hashes[1], c->specimens, c->count, sizeof *b, by_hash);
        if (a && b)
            g_array_append_vals(c->dismissed, &(lk_pair){a - c->specimens, b - c->specimens}, 1);
    }
}

static bool load(lk_collection *c, const lk_dupes_options *options, lk_error *error)
{
    c->methods = lk_methods_load(c->db);
    if (!lk_db_ok(c->db, error))
        return false;
    c->keypoints = lk_method_stored(c->methods, lk_method_keypoints.choice.name, error);
    g_autoptr(GHashTable) roles = c->keypoints ? assign_roles(c->db, options, error) : nullptr;
    if (!roles)
        return false;
    load_files(c, roles);
    for (uint32_t n = 0; n < c->count; n++)
        load_stars(c, &c->specimens[n]);
    load_dismissals(c);
    return lk_db_ok(c->db, error);
}

lk_collection *lk_collection_load(const lk_index *index, const lk_dupes_options *options,
                                  lk_error *error)
{
    lk_db *db = lk_index_snapshot(index, error);
    if (!db)
        return nullptr;
    g_autoptr(lk_collection) c = g_new(lk_collection, 1);
    *c = (lk_collection){
        .db = db,
        .against = options->against != nullptr,
        .dismissed = g_array_new(FALSE, FALSE, sizeof(lk_pair)),
        .holders = g_array_new(FALSE, FALSE, sizeof(lk_holder)),
        .names = g_string_chunk_new(1 << 16),
    };
    g_mutex_init(&c->lock);
    return load(c, options, error) ? g_steal_pointer(&c) : nullptr;
}

void lk_collection_free(lk_collection *collection)
{
    if (!collection)
        return;
    g_string_chunk_free(collection->names);
    g_array_unref(collection->holders);
    g_array_unref(collection->dismissed);
    g_free(collection->specimens);
    g_ptr_array_unref(collection->methods);
    g_mutex_clear(&collection->lock);
    lk_db_close(collection->db);
    g_free(collection);
}

static GBytes *fetch_preview(lk_collection *c, int64_t item)
{
    LK_LOCK(&c->lock);
    g_autoptr(lk_cursor) row =
        lk_select(c->db, "SELECT jpeg FROM preview WHERE item = ?", lk_int(item));
    size_t size = 0;
    const void *jpeg = lk_next(row) ? lk_blob_at(row, 0, &size) : nullptr;
    return g_bytes_new(jpeg, size);
}

lk_image *lk_collection_preview(lk_collection *collection, uint32_t specimen)
{
    g_autoptr(GBytes) jpeg = fetch_preview(collection, collection->specimens[specimen].item);
    lk_error error;
    lk_image *image = lk_preview_decode(g_bytes_get_data(jpeg, nullptr), g_bytes_get_size(jpeg),
                                        LK_WORKING_SIDE, LK_WORKING_SIDE, &error);
    if (!image) {
        LK_LOCK(&collection->lock);
        lk_db_damaged(collection->db, error.message);
    }
    return image;
}
