/* A checksum on every page of a database, for SQLite notices only damage to its own structure. */
#pragma once

#define LK_PAGE_SIZE 8192
#define LK_SEAL_SIZE 8 /* bytes that a database must reserve in each page to have them sealed */

/* The name of a SQLite VFS that seals the pages it writes, and fails with SQLITE_CORRUPT on
 * reading one whose seal is broken. */
const char *lk_sealing_vfs(void);
