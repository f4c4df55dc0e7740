#include "store/originals.h"

#include "base/arena.h"
#include "store/files.h"
#include "store/index.h"
#include "store/items.h"

#include <fcntl.h>
#include <unistd.h>

bool lk_fail_no_item(lk_db *db, int64_t item, lk_error *error)
{
    return lk_db_ok(db, error) &&
           lk_fail(error, LK_ERROR_NOT_FOUND, "there is no item %" G_GINT64_FORMAT, item);
}

static bool fail_as_changed(const char *name, lk_error *error)
{
    return lk_fail(error, LK_ERROR_IO, "%s has changed since it was indexed; refresh the index",
                   name);
}

/* Whatever has taken the file's place is not opened for the caller, and a FIFO does not block. */
static int open_unchanged(const char *name, int64_t size, int64_t mtime, lk_error *error)
{
    int file = open(name, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat now;
    if (file < 0) {
        lk_set_error(error, LK_ERROR_IO, "cannot open %s: %s; is its drive connected?", name,
                     g_strerror(errno));
        return -1;
    }
    if (fstat(file, &now) == 0 && S_ISREG(now.st_mode) && now.st_size == size &&
        lk_nanoseconds(now.st_mtim) == mtime)
        return file;
    close(file);
    fail_as_changed(name, error);
    return -1;
}

static lk_original *open_original(lk_db *db, int64_t item, lk_error *error)
{
    g_autoptr(lk_cursor) row =
        lk_select(db,
                  "SELECT name, size, mtime, format, width, height FROM shown"
                  " JOIN item ON item.id = item WHERE item = ? ORDER BY state, name",
                  lk_int(item));
    bool known = false;
    for (; lk_next(row); known = true) {
        int file = open_unchanged(lk_text_at(row, 0), lk_int_at(row, 1), lk_int_at(row, 2), error);
        if (file < 0)
            continue;
        lk_original *original = lk_arena_new(sizeof *original);
        const lk_format_facts *format = lk_format_info(lk_format_called(lk_text_at(row, 3)));
        *original = (lk_original){.file = file,
                                  .name = lk_arena_copy(original, lk_text_at(row, 0)),
                                  .kind = lk_kind_of(format->kind)->choice.name,
                                  .format = format->name,
                                  .mime = format->mime,
                                  .width = (int)lk_int_at(row, 4),
                                  .height = (int)lk_int_at(row, 5)};
        return original;
    }
    if (!known)
        lk_fail_no_item(db, item, error);
    return nullptr;
}

lk_original *lk_open_original(lk_index *index, int64_t item, lk_error *error)
{
    g_autoptr(lk_db) db = lk_index_follow(index, error);
    return db ? open_original(db, item, error) : nullptr;
}

void lk_original_free(lk_original *original)
{
    if (original && original->file >= 0)
        close(original->file);
    lk_arena_free(original);
}

bool lk_original_load(lk_db *db, int64_t item, lk_reader *reader, lk_content *content,
                      lk_error *error)
{
    lk_original *original = open_original(db, item, error);
    bool loaded =
        original && lk_reader_load(reader, original->name, content, error) &&
        (lk_item_find(db, content->hash.bytes) == item || fail_as_changed(original->name, error));
    lk_original_free(original);
    return loaded;
}
