#include "store/folders.h"

lk_folder *lk_folder_new(const char *path)
{
    lk_folder *folder = g_new0(lk_folder, 1);
    folder->path = g_strdup(path);
    folder->excludes = g_new0(char *, 1);
    folder->share = g_strdup("");
    return folder;
}

static void free_folder(void *data)
{
    lk_folder *folder = data;
    g_free(folder->path);
    g_strfreev(folder->excludes);
    g_free(folder->share);
    g_free(folder);
}

static char **unpack(const char *packed, size_t size)
{
    GPtrArray *texts = g_ptr_array_new();
    for (size_t at = 0; at < size; at += strnlen(packed + at, size - at) + 1)
        g_ptr_array_add(texts, g_strndup(packed + at, size - at));
    g_ptr_array_add(texts, nullptr);
    return (char **)g_ptr_array_free(texts, FALSE);
}

GPtrArray *lk_folders_load(lk_db *db)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(free_folder);
    g_autoptr(lk_cursor) row = lk_select(
        db,
        "SELECT id, path, device, excludes, offline, finished, share FROM folder ORDER BY path");
    while (lk_next(row)) {
        size_t size;
        const char *excludes = lk_blob_at(row, 3, &size);
        lk_folder folder = {
            .id = lk_int_at(row, 0),
            .path = g_strdup(lk_text_at(row, 1)),
            .device = lk_int_at(row, 2),
            .excludes = unpack(excludes, size),
            .offline = lk_int_at(row, 4),
            .finished = lk_int_at(row, 5),
            .share = g_strdup(lk_text_at(row, 6)),
        };
        g_ptr_array_add(folders, g_memdup2(&folder, sizeof folder));
    }
    return folders;
}

guint lk_folders_place(const GPtrArray *folders, const char *path)
{
    guint low = 0, high = folders->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (strcmp(((lk_folder *)folders->pdata[middle])->path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

lk_folder *lk_folders_holding(const GPtrArray *folders, const char *path)
{
    g_autofree char *part = g_strdup(path);
    for (char *end = strchr(part, '\0'); end; end = strrchr(part, '/')) {
        *end = '\0';
        guint place = lk_folders_place(folders, part);
        if (place < folders->len && g_str_equal(((lk_folder *)folders->pdata[place])->path, part))
            return folders->pdata[place];
    }
    return nullptr;
}

void lk_folder_save(lk_db *db, lk_folder *folder)
{
    g_autoptr(GString) excludes = g_string_new(nullptr);
    for (char **glob = folder->excludes; *glob; glob++)
        g_string_append_len(excludes, *glob, (gssize)strlen(*glob) + 1);
    folder->id =
        lk_run(db,
               "INSERT INTO folder VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT(id) DO UPDATE"
               " SET path = ?2, device = ?3, excludes = ?4, offline = ?5, finished = ?6, share = ?7"
               " RETURNING id",
               lk_id(folder->id), lk_text(folder->path), lk_int(folder->device),
               lk_blob(excludes->str, excludes->len), lk_int(folder->offline),
               lk_int(folder->finished), lk_text(folder->share));
}

void lk_folder_drop_if_vacant(lk_db *db, const lk_folder *folder)
{
    lk_run(db,
           "DELETE FROM folder WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM file WHERE folder = ?1)",
           lk_int(folder->id));
}
