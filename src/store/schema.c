#include "store/schema.h"

#include "store/schema_words.h"

#define APPLICATION_ID 1282101875 /* "LkNs" */

/* Each method adds a table of its own: see descriptors.c. */
static const char tables[] =
    /* What updates leave out: see ingest/recipe.c. */
    "CREATE TABLE setting(name TEXT PRIMARY KEY, value) WITHOUT ROWID;"

    "CREATE TABLE folder("
    " id INTEGER PRIMARY KEY,"
    " path TEXT NOT NULL UNIQUE,"
    " device INTEGER NOT NULL,"
    " excludes BLOB NOT NULL," /* globs, each ended by a zero byte */
    " offline INTEGER NOT NULL,"
    " finished INTEGER NOT NULL,"
    " share TEXT NOT NULL);" /* see share.h */

    "CREATE TABLE item("
    " id INTEGER PRIMARY KEY AUTOINCREMENT,"
    " hash BLOB UNIQUE,"
    " kind INTEGER NOT NULL,"
    " format TEXT,"
    " width INTEGER,"
    " height INTEGER,"
    " sequence INTEGER," /* it has several frames or pages */
    " duration REAL,"
    " pixels INTEGER,"                             /* a hash of its preview and duration */
    " taken INTEGER, camera TEXT, rating INTEGER," /* as embedded: see text/labels.h */
    " labels INTEGER,"                    /* a hash of those three and of its embedded words */
    " row_name TEXT,"                     /* of an imported row, which has no file */
    " names INTEGER NOT NULL DEFAULT 0);" /* how many files show it */
    "CREATE INDEX item_raw ON item(id) WHERE format = 'raw';"
    "CREATE INDEX item_nameless ON item(id) WHERE names = 0;"
    "CREATE INDEX item_nameless_pixels ON item(pixels) WHERE names = 0;"

    "CREATE TABLE preview("
    " item INTEGER PRIMARY KEY REFERENCES item ON DELETE CASCADE,"
    " jpeg BLOB NOT NULL);"

    "CREATE TABLE frame(" /* the preview of each timed part that is a picture */
    " item INTEGER NOT NULL REFERENCES item ON DELETE CASCADE,"
    " seconds REAL NOT NULL,"
    " jpeg BLOB NOT NULL,"
    " UNIQUE(item, seconds));"

    "CREATE TABLE file("
    " id INTEGER PRIMARY KEY,"
    " folder INTEGER NOT NULL REFERENCES folder ON DELETE CASCADE,"
    " path TEXT NOT NULL,"
    " state INTEGER NOT NULL," /* lk_file_state */
    " item INTEGER REFERENCES item,"
    " size INTEGER, mtime INTEGER, ctime INTEGER, device INTEGER, inode INTEGER,"
    " linked INTEGER, mounted INTEGER,"
    " edition INTEGER, reason TEXT,"
    " UNIQUE(folder, path));"
    "CREATE INDEX file_item ON file(item, state, inode);"
    "CREATE INDEX file_in_order ON file(folder, path, item, state) WHERE state <= 1;"
    "CREATE INDEX file_absent ON file(inode) WHERE state IN (1, 2);"

    "CREATE TRIGGER file_added AFTER INSERT ON file WHEN new.state <= 1 BEGIN"
    " UPDATE item SET names = names + 1 WHERE id = new.item; END;"
    "CREATE TRIGGER file_removed AFTER DELETE ON file WHEN old.state <= 1 BEGIN"
    " UPDATE item SET names = names - 1 WHERE id = old.item; END;"
    "CREATE TRIGGER file_changed AFTER UPDATE OF state, item ON file BEGIN"
    " UPDATE item SET names = names + 1 WHERE id = new.item AND new.state <= 1;"
    " UPDATE item SET names = names - 1 WHERE id = old.item AND old.state <= 1; END;"

    /* The files that searches show. */
    "CREATE VIEW shown AS SELECT file.*, folder.path || file.path AS name"
    " FROM file JOIN folder ON folder.id = file.folder WHERE state <= 1;"

    /* The hashes of two items that are not duplicates, the lesser first. */
    "CREATE TABLE dismissal(a BLOB NOT NULL, b BLOB NOT NULL, PRIMARY KEY(a, b)) WITHOUT ROWID;"
    "CREATE INDEX dismissal_b ON dismissal(b);"

    "CREATE TABLE method("
    " id INTEGER PRIMARY KEY AUTOINCREMENT,"
    " name TEXT NOT NULL UNIQUE,"
    " version INTEGER NOT NULL,"
    " kind INTEGER NOT NULL,"
    " traits INTEGER NOT NULL,"
    " size INTEGER NOT NULL,"
    " metric TEXT NOT NULL,"
    " epoch INTEGER NOT NULL,"
    " complete INTEGER NOT NULL);"

    "CREATE TABLE model(" /* lk_model_record */
    " method INTEGER PRIMARY KEY REFERENCES method ON DELETE CASCADE,"
    " source TEXT NOT NULL,"
    " folder TEXT NOT NULL,"
    " fingerprint TEXT NOT NULL,"
    " stamp INTEGER NOT NULL,"
    " precision INTEGER NOT NULL);"

    "PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID) ";";

bool lk_schema_verify(lk_db *db, lk_error *error)
{
    int64_t application = lk_run(db, "PRAGMA application_id");
    int64_t format = lk_run(db, "PRAGMA user_version");
    if (application == APPLICATION_ID && format > LK_FORMAT)
        return lk_fail(error, LK_ERROR_VERSION,
                       "the index in %s has format %" G_GINT64_FORMAT
                       ", newer than this version's %d; upgrade Likeness",
                       lk_db_directory(db), format, LK_FORMAT);
    if (application == APPLICATION_ID && format == LK_FORMAT)
        return lk_db_ok(db, error);

    if (lk_run(db, "SELECT count(*) FROM sqlite_schema"))
        lk_db_damaged(db, "it is not a Likeness catalogue");
    return lk_db_ok(db, error) && lk_fail(error, LK_ERROR_NOT_FOUND, "the catalogue is empty");
}

bool lk_schema_create(lk_db *db, lk_error *error)
{
    g_autofree char *set_format = g_strdup_printf("PRAGMA user_version = %d", LK_FORMAT);
    lk_db_script(db, "PRAGMA auto_vacuum = INCREMENTAL");
    lk_db_begin(db);
    lk_db_script(db, tables);
    lk_db_script(db, word_tables);
    lk_db_script(db, set_format);
    return lk_db_commit(db, error);
}
