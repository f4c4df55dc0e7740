/* A seal ends its page, and is XXH3-64 of the rest with the page's number as the seed. It leaves
 * out the file's header, so that another format is told from damage.
 *
 * Seals are in the database's own file alone: in memory, and so in the log, their place holds zero.
 * Another SQLite program that replays the log or makes a backup therefore leaves pages without one.
 * The first page is always among them, as every commit writes it, and then stays bare for good. In
 * such a file a bare page is believed; in any other it has been wiped. */
#include "store/seals.h"

#include <glib.h>
#include <sqlite3.h>
#include <xxhash.h>
#ifdef __x86_64__
#include <xxh_x86dispatch.h>
#endif

enum {
    SEAL_AT = LK_PAGE_SIZE - LK_SEAL_SIZE,
    HEADER_SIZE = 100,
    RESERVE_AT = 20, /* in the header */
    READINGS = 3,    /* before it joins the log, a reader may meet the first page half written */
};

/* What follows the system's own record of an open database. */
typedef struct {
    sqlite3_io_methods methods; /* the system's, but for reading and writing */
    const sqlite3_io_methods *system;
    bool writes;
    bool reserved; /* its pages have room for seals */
} sealer;

static sqlite3_vfs *system_vfs;

static sealer *sealer_of(sqlite3_file *file)
{
    return (sealer *)((char *)file + system_vfs->szOsFile);
}

/* Learns from the header as it passes. */
static bool takes_seal(sealer *s, const uint8_t *bytes, int size, sqlite3_int64 offset)
{
    if (offset == 0 && size >= HEADER_SIZE)
        s->reserved = bytes[RESERVE_AT] == LK_SEAL_SIZE;
    return s->reserved && size == LK_PAGE_SIZE && offset % LK_PAGE_SIZE == 0;
}

static uint64_t seal_for(const uint8_t *page, sqlite3_int64 offset)
{
    size_t start = offset ? 0 : HEADER_SIZE;
    uint64_t number = (uint64_t)offset / LK_PAGE_SIZE + 1;
    return GUINT64_TO_LE(XXH3_64bits_withSeed(page + start, SEAL_AT - start, number));
}

static bool has_bare_pages(sqlite3_file *file)
{
    uint64_t first_seal;
    int code = sealer_of(file)->system->xRead(file, &first_seal, sizeof first_seal, SEAL_AT);
    return code == SQLITE_OK && !first_seal;
}

static bool is_blank(const uint8_t *page)
{
    return !page[0] && memcmp(page, page + 1, LK_PAGE_SIZE - 1) == 0;
}

/* Takes the seal off, and tells whether the page is sound. A writer reads pages that it has yet to
 * write. */
static bool unseal(sqlite3_file *file, uint8_t *page, sqlite3_int64 offset)
{
    uint64_t seal;
    memcpy(&seal, page + SEAL_AT, sizeof seal);
    memset(page + SEAL_AT, 0, sizeof seal);
    return seal ? seal == seal_for(page, offset)
                : (sealer_of(file)->writes && is_blank(page)) || has_bare_pages(file);
}

static int read_sealed(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset)
{
    sealer *s = sealer_of(file);
    for (int n = 0; n < READINGS; n++) {
        int code = s->system->xRead(file, bytes, size, offset);
        bool read = code == SQLITE_OK || code == SQLITE_IOERR_SHORT_READ;
        if (!read || !takes_seal(s, bytes, size, offset) || unseal(file, bytes, offset))
            return code;
    }
    return SQLITE_CORRUPT;
}

static int write_sealed(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    sealer *s = sealer_of(file);
    if (!takes_seal(s, bytes, size, offset))
        return s->system->xWrite(file, bytes, size, offset);
    uint64_t seal = offset == 0 && has_bare_pages(file) ? 0 : seal_for(bytes, offset);
    uint8_t page[LK_PAGE_SIZE];
    memcpy(page, bytes, SEAL_AT);
    memcpy(page + SEAL_AT, &seal, sizeof seal);
    return s->system->xWrite(file, page, size, offset);
}

static int open_sealed([[maybe_unused]] sqlite3_vfs *vfs, const char *path, sqlite3_file *file,
                       int flags, int *given_flags)
{
    int code = system_vfs->xOpen(system_vfs, path, file, flags, given_flags);
    if (code != SQLITE_OK || !(flags & SQLITE_OPEN_MAIN_DB))
        return code;
    sealer *s = sealer_of(file);
    *s = (sealer){*file->pMethods, file->pMethods, .writes = flags & SQLITE_OPEN_READWRITE};
    s->methods.iVersion = 2; /* with no mapping of pages, which would pass the seals by */
    s->methods.xRead = read_sealed;
    s->methods.xWrite = write_sealed;
    file->pMethods = &s->methods;
    return code;
}

static void *register_vfs([[maybe_unused]] void *unused)
{
    static sqlite3_vfs vfs;
    system_vfs = sqlite3_vfs_find("unix");
    vfs = *system_vfs;
    vfs.zName = "likeness";
    vfs.szOsFile += (int)sizeof(sealer);
    vfs.xOpen = open_sealed;
    sqlite3_vfs_register(&vfs, false);
    return (void *)vfs.zName;
}

const char *lk_sealing_vfs(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, register_vfs, nullptr);
}
