#include "store/folders.h"

#include "base/path.h"

lk_folder *lk_folder_new(const char *path)
{
    lk_folder *folder = g_new0(lk_folder, 1);
    folder->path = g_strdup(path);
    folder->excludes = g_new0(char *, 1);
    return folder;
}

static void free_folder(void *data)
{
    lk_folder *folder = data;
    g_free(folder->path);
    g_strfreev(folder->excludes);
    g_free(folder);
}

static char **unpack(const char *packed, size_t size)
{
    GPtrArray *texts = g_ptr_array_new();
    for (size_t at = 0; at < size; at += strnlen(packed + at, size - at) + 1)
        g_ptr_array_add(texts, g_strndup(packed + at, size - at));
    g_ptr_array_add(texts, NULL);
    return (char **)g_ptr_array_free(texts, FALSE);
}

GPtrArray *lk_folders_load(lk_db *db)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(free_folder);
    g_autoptr(lk_cursor) row =
        lk_select(db, "SELECT id, path, device, excludes, offline FROM folder ORDER BY path");
    while (lk_next(row)) {
        size_t size;
        const char *excludes = lk_blob_at(row, 3, &size);
        lk_folder folder = {
            .id = lk_int_at(row, 0),
            .path = g_strdup(lk_text_at(row, 1)),
            .device = lk_int_at(row, 2),
            .excludes = unpack(excludes, size),
            .offline = lk_int_at(row, 4),
        };
        g_ptr_array_add(folders, g_memdup2(&folder, sizeof folder));
    }
    return folders;
}

lk_folder *lk_folders_holding(const GPtrArray *folders, const char *path)
{
    lk_folder *deepest = NULL;
    for (guint i = 0; i < folders->len; i++) {
        lk_folder *folder = folders->pdata[i];
        if (lk_path_below(path, folder->path) &&
            (!deepest || strlen(folder->path) > strlen(deepest->path)))
            deepest = folder;
    }
    return deepest;
}

void lk_folder_save(lk_db *db, lk_folder *folder)
{
    g_autoptr(GString) excludes = g_string_new(NULL);
    for (char **glob = folder->excludes; *glob; glob++)
        g_string_append_len(excludes, *glob, (gssize)strlen(*glob) + 1);
    folder->id = lk_run(db,
                        "INSERT INTO folder VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT(id) DO UPDATE"
                        " SET path = ?2, device = ?3, excludes = ?4, offline = ?5 RETURNING id",
                        lk_id(folder->id), lk_text(folder->path), lk_int(folder->device),
                        lk_blob(excludes->str, excludes->len), lk_int(folder->offline));
}

void lk_folders_drop_vacated(lk_db *db)
{
    lk_run(db, "DELETE FROM folder WHERE offline"
               " AND NOT EXISTS (SELECT 1 FROM file WHERE file.folder = folder.id)");
}
