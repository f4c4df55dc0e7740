/* Triggers note each change in `news`, a table that lasts as long as the connection. The copy is
 * committed first, so it never lacks what the catalogue has. Only changes are passed on, so a new
 * catalogue does not wipe out what the copy holds of an old one. */
#include "store/tag_copy.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define APPLICATION_ID 1282102375 /* "LkTg" */
#define APPLICATION_AT 17         /* its place among the words of the header */

static const char tables[] =
    "CREATE TABLE tag(hash BLOB, key TEXT, user TEXT COLLATE NOCASE, text TEXT, name TEXT,"
    " PRIMARY KEY(hash, key, user)) WITHOUT ROWID;"
    "CREATE TABLE dismissal(a BLOB, b BLOB, PRIMARY KEY(a, b)) WITHOUT ROWID;"
    "PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID);

/* The first column of `news` picks one of these, and the others are its parameters. */
static const char *const changes[] = {
    "REPLACE INTO tag VALUES (?, ?, ?, ?, ?)",
    "DELETE FROM tag WHERE (hash, key, user) = (?, ?, ?)",
    "REPLACE INTO dismissal VALUES (?, ?)",
    "DELETE FROM dismissal WHERE (a, b) = (?, ?)",
};

static const char triggers[] =
    "CREATE TEMP TABLE news(change, a, b, user, text, name);"
    "CREATE TEMP TRIGGER tagged AFTER INSERT ON tag BEGIN INSERT INTO news"
    " SELECT 0, hash, new.key, new.user, new.text, new.name FROM item WHERE id = new.item; END;"
    "CREATE TEMP TRIGGER untagged AFTER DELETE ON tag BEGIN INSERT INTO news(change, a, b, user)"
    " SELECT 1, hash, old.key, old.user FROM item WHERE id = old.item; END;"
    "CREATE TEMP TRIGGER dismissed AFTER INSERT ON dismissal BEGIN"
    " INSERT INTO news(change, a, b) VALUES (2, new.a, new.b); END;"
    "CREATE TEMP TRIGGER undismissed AFTER DELETE ON dismissal BEGIN"
    " INSERT INTO news(change, a, b) VALUES (3, old.a, old.b); END;";

static const char everything[] =
    "INSERT INTO news SELECT 0, hash, key, user, text, name FROM tag JOIN item ON id = item;"
    "INSERT INTO news(change, a, b) SELECT 2, a, b FROM dismissal";

/* False if it is empty or has failed. */
static bool is_made(lk_db *copy)
{
    if (lk_run(copy, "PRAGMA application_id") == APPLICATION_ID)
        return true;
    if (lk_run(copy, "SELECT count(*) FROM sqlite_schema"))
        lk_db_damaged(copy, "it is not a copy of tags");
    return false;
}

static void pass_on_news(lk_db *catalogue, lk_db *copy)
{
    g_autoptr(lk_cursor) row = lk_select(catalogue, "SELECT * FROM news ORDER BY rowid");
    while (lk_next(row))
        lk_run(copy, changes[lk_int_at(row, 0)], lk_value_at(row, 1), lk_value_at(row, 2),
               lk_value_at(row, 3), lk_value_at(row, 4), lk_value_at(row, 5));
}

static bool is_behind(lk_db *catalogue, const char *path)
{
    struct stat status;
    return lk_run(catalogue, "SELECT 1 FROM news") ||
           ((stat(path, &status) != 0 || !status.st_size) &&
            lk_run(catalogue, "SELECT 1 FROM tag UNION ALL SELECT 1 FROM dismissal"));
}

static void update(lk_db *catalogue)
{
    g_autofree char *path = g_build_filename(lk_db_directory(catalogue), LK_TAG_COPY, nullptr);
    if (!is_behind(catalogue, path))
        return;
    g_autoptr(lk_db) copy = lk_db_open(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    lk_db_begin(copy);
    if (!is_made(copy)) {
        lk_db_script(copy, tables);
        lk_db_script(catalogue, everything);
    }
    pass_on_news(catalogue, copy);
    lk_run(catalogue, "DELETE FROM news");
    lk_error cause;
    if (lk_db_ok(catalogue, nullptr) && !lk_db_commit(copy, &cause))
        lk_db_fail(catalogue, &cause);
}

void lk_tag_copy_follow(lk_db *catalogue)
{
    lk_db_script(catalogue, triggers);
    lk_db_before_commit(catalogue, update);
}

bool lk_is_tag_copy(const char *path)
{
    uint32_t header[APPLICATION_AT + 1];
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : nullptr;
    if (!file)
        return false;
    bool is_ours = fread(header, sizeof header, 1, file) &&
                   GUINT32_FROM_BE(header[APPLICATION_AT]) == APPLICATION_ID;
    fclose(file);
    return is_ours;
}

/* It is opened for writing, if it can be, to undo what a killed run left half done. */
lk_db *lk_tag_copy_open(const char *path, lk_error *error)
{
    g_autoptr(lk_db) copy =
        access(path, F_OK) == 0 ? lk_db_open(path, SQLITE_OPEN_READWRITE) : nullptr;
    if (copy && is_made(copy))
        return g_steal_pointer(&copy);
    if (!copy || lk_db_ok(copy, error))
        lk_set_error(error, LK_ERROR_NOT_FOUND, "%s holds no tags", path);
    return nullptr;
}
