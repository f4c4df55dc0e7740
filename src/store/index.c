#include "store/index.h"

#include "build_facts.h"
#include "store/schema.h"
#include "store/shelf.h"
#include "store/tag_copy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CONNECTIONS_A_THREAD = 8 /* that are kept open while idle */
};

struct lk_stock {
    lk_spares connections, readers;
    lk_shelf *shelf;
    GMutex watching;
    lk_db *watcher; /* SQLite counts changes for each connection apart, so one does the looking */
    int64_t seen;
    uint64_t revision;
};

const char *lk_version(void)
{
    return LK_VERSION;
}

static char *default_directory(void)
{
    const char *named = g_getenv("LIKENESS_INDEX");
    return named && *named ? g_strdup(named)
                           : g_build_filename(g_get_user_data_dir(), "likeness", "index", nullptr);
}

lk_index *lk_open(const lk_open_options *options)
{
    lk_open_options given = options ? *options : (lk_open_options){};
    g_autofree char *directory = given.directory ? g_strdup(given.directory) : default_directory();
    lk_index *index = g_new0(lk_index, 1);
    index->directory = g_canonicalize_filename(directory, nullptr);
    index->threads = given.threads ? given.threads : g_get_num_processors();
    index->stock = g_new(lk_stock, 1);
    *index->stock = (lk_stock){
        .connections = {CONNECTIONS_A_THREAD * g_get_num_processors(),
                        .free = (GDestroyNotify)lk_db_free},
        .readers = {index->threads, .free = (GDestroyNotify)lk_reader_free},
        .shelf = lk_shelf_new(),
    };
    index->models = lk_rack_new();
    return index;
}

static void free_stock(lk_stock *stock)
{
    lk_db_free(stock->watcher);
    lk_spares_clear(&stock->connections);
    lk_spares_clear(&stock->readers);
    lk_shelf_free(stock->shelf);
    g_mutex_clear(&stock->watching);
    g_free(stock);
}

void lk_close(lk_index *index)
{
    if (!index)
        return;
    free_stock(index->stock);
    lk_db_close(index->memory);
    lk_rack_free(index->models);
    g_strfreev(index->features);
    g_free(index->directory);
    g_free(index);
}

static char *catalog_path(const lk_index *index)
{
    return g_build_filename(index->directory, "catalog.db", nullptr);
}

/* A rollback journal is used only while the catalogue is being made. If a kill leaves one behind,
 * it takes a writer to clear it up. */
static bool is_unmade(const char *path)
{
    g_autofree char *journal = g_strconcat(path, "-journal", nullptr);
    return (access(path, F_OK) != 0 && errno == ENOENT) || access(journal, F_OK) == 0;
}

/* Connections that share a cache and a name share a database in memory. */
static lk_db *open_memory(const lk_index *index)
{
    g_autofree char *name = g_strdup_printf("file:features-%p", (const void *)index);
    return lk_db_open(name, SQLITE_OPEN_READWRITE | SQLITE_OPEN_MEMORY | SQLITE_OPEN_URI |
                                SQLITE_OPEN_SHAREDCACHE);
}

lk_index *lk_index_in_memory(const char *const *features, const lk_open_options *options)
{
    lk_index *index = lk_open(options);
    index->features = g_strdupv((char **)features);
    index->memory = open_memory(index);
    lk_schema_create(index->memory, nullptr);
    return index;
}

static uint64_t inode_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

static lk_db *borrow(lk_stock *stock, const char *path)
{
    uint64_t inode = inode_of(path);
    lk_db *db;
    while ((db = lk_spares_take(&stock->connections)) && lk_db_loan(db)->inode != inode)
        lk_db_free(db);
    if (!db)
        db = lk_db_open(path, SQLITE_OPEN_READONLY);
    *lk_db_loan(db) = (lk_loan){&stock->connections, stock->shelf, inode};
    return db;
}

static void say_there_is_none(const lk_index *index, lk_error *error)
{
    g_autofree char *copy = g_build_filename(index->directory, LK_TAG_COPY, nullptr);
    lk_set_error(error, LK_ERROR_NOT_FOUND,
                 "there is no index in %s yet; make one with 'likeness index FOLDER'%s",
                 index->directory,
                 access(copy, F_OK) == 0 ? ", then give 'likeness tag import' the " LK_TAG_COPY
                                           " that an earlier one left there"
                                         : "");
}

static lk_db *open_reader(const lk_index *index, bool snapshot, lk_error *error)
{
    if (index->memory)
        return open_memory(index);
    g_autofree char *path = catalog_path(index);
    g_autoptr(lk_db) db = is_unmade(path) ? nullptr : borrow(index->stock, path);
    lk_error cause = {.status = LK_ERROR_NOT_FOUND};
    if (db && snapshot)
        lk_run(db, "BEGIN");
    if (db && lk_schema_verify(db, &cause))
        return g_steal_pointer(&db);
    if (cause.status == LK_ERROR_NOT_FOUND || is_unmade(path))
        say_there_is_none(index, &cause);
    lk_fail_as(error, &cause);
    return nullptr;
}

lk_db *lk_index_snapshot(const lk_index *index, lk_error *error)
{
    return open_reader(index, true, error);
}

lk_db *lk_index_follow(const lk_index *index, lk_error *error)
{
    return open_reader(index, false, error);
}

bool lk_index_exists(const lk_index *index, lk_error *error)
{
    g_autoptr(lk_db) db = lk_index_follow(index, error);
    return db != nullptr;
}

uint64_t lk_revision(lk_index *index)
{
    lk_stock *stock = index->stock;
    g_autofree char *path = catalog_path(index);
    g_mutex_lock(&stock->watching);
    if (stock->watcher && (lk_db_loan(stock->watcher)->inode != inode_of(path) ||
                           !lk_db_ok(stock->watcher, nullptr))) {
        g_clear_pointer(&stock->watcher, lk_db_free);
        stock->seen = -1;
    }
    if (!stock->watcher)
        stock->watcher = lk_index_follow(index, nullptr);
    int64_t version = stock->watcher ? lk_run(stock->watcher, "PRAGMA data_version") : 0;
    uint64_t revision = stock->revision += version != stock->seen;
    stock->seen = version;
    g_mutex_unlock(&stock->watching);
    return revision;
}

lk_reader *lk_index_take_reader(const lk_index *index)
{
    lk_reader *reader = lk_spares_take(&index->stock->readers);
    return reader ? reader : lk_reader_new();
}

void lk_index_give_reader(const lk_index *index, lk_reader *reader)
{
    lk_reader_forget(reader);
    lk_spares_give(&index->stock->readers, reader);
}

/* A folder that holds other things keeps its mode; our files in it are private all the same. */
static bool make_directory(const char *directory, lk_error *error)
{
    g_autoptr(GDir) listing = g_dir_open(directory, 0, nullptr);
    if (listing && !g_dir_read_name(listing))
        chmod(directory, 0700);
    return g_mkdir_with_parents(directory, 0700) == 0 ||
           lk_fail_errno(error, "cannot make the index folder %s", directory);
}

/* The lock file holds its owner's process number, for the message of whoever comes second. */
static bool take_lock(lk_writer *writer, const char *directory, lk_error *error)
{
    g_autofree char *path = g_build_filename(directory, "lock", nullptr);
    writer->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (writer->lock >= 0 && flock(writer->lock, LOCK_EX | LOCK_NB) == 0) {
        dprintf(writer->lock, "%-10d\n", (int)getpid());
        return true;
    }
    if (errno != EWOULDBLOCK)
        return lk_fail_errno(error, "cannot write the index in %s", directory);

    g_autofree char *owner = nullptr;
    g_file_get_contents(path, &owner, nullptr, nullptr);
    return lk_fail(error, LK_ERROR_BUSY,
                   "another run (process %s) is writing the index in %s; try again when it is done",
                   owner && *owner ? g_strstrip(owner) : "unknown", directory);
}

/* Reading makes the log's files, without which a read-only folder could not be searched. */
static void start_log(lk_db *db)
{
    lk_db_script(db, "PRAGMA journal_mode = WAL; PRAGMA user_version");
    lk_db_tend_log(db);
}

static bool open_catalog(lk_writer *writer, const lk_index *index, bool filling, lk_error *error)
{
    g_autofree char *path = catalog_path(index);
    writer->db = lk_db_open(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    lk_db_script(writer->db, "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL;"
                             "PRAGMA cache_size = -32768; PRAGMA temp_store = MEMORY;"
                             "PRAGMA journal_size_limit = 0");
    lk_error cause;
    bool made = lk_schema_verify(writer->db, &cause);
    if (!made && cause.status != LK_ERROR_NOT_FOUND)
        return lk_fail_as(error, &cause);
    if (!made && !lk_schema_create(writer->db, error))
        return false;
    writer->unlogged = filling && !made;
    if (!writer->unlogged)
        start_log(writer->db);
    lk_tag_copy_follow(writer->db);
    return lk_db_ok(writer->db, error);
}

static lk_writer *open_writer(const lk_index *index, bool filling, lk_error *error)
{
    if (index->memory) {
        lk_set_error(error, LK_ERROR_USAGE, "feature files cannot be changed; import them instead");
        return nullptr;
    }
    g_autoptr(lk_writer) writer = g_new(lk_writer, 1);
    *writer = (lk_writer){.lock = -1};
    bool ready = make_directory(index->directory, error) &&
                 take_lock(writer, index->directory, error) &&
                 open_catalog(writer, index, filling, error);
    return ready ? g_steal_pointer(&writer) : nullptr;
}

lk_writer *lk_index_write(const lk_index *index, lk_error *error)
{
    return open_writer(index, false, error);
}

lk_writer *lk_index_fill(const lk_index *index, lk_error *error)
{
    return open_writer(index, true, error);
}

lk_writer *lk_index_amend(const lk_index *index, lk_error *error)
{
    if (index->memory)
        return lk_index_write(index, error); /* which refuses */
    g_autoptr(lk_writer) writer = g_new(lk_writer, 1);
    *writer = (lk_writer){.lock = -1};
    bool ready = lk_index_exists(index, error) && open_catalog(writer, index, false, error);
    return ready ? g_steal_pointer(&writer) : nullptr;
}

void lk_writer_close(lk_writer *writer)
{
    if (writer->unlogged)
        start_log(writer->db); /* if this fails, the next writer does it */
    lk_db_close(writer->db);
    if (writer->lock >= 0)
        close(writer->lock);
    g_free(writer);
}
