/* Writing a file that appears whole or not at all. A pipe or a device is written directly. */
#pragma once

#include "base/error.h"

typedef struct lk_outfile lk_outfile;

/* Whether writing to `path` would lose what a file holds now, also through a link. */
bool lk_outfile_would_replace(const char *path);

lk_outfile *lk_outfile_open(const char *path, lk_error *error);

/* Leaves what was at the path before, unless the file was committed. Accepts NULL. */
void lk_outfile_close(lk_outfile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_outfile, lk_outfile_close)

/* A failure shows in lk_outfile_commit. */
void lk_outfile_write(lk_outfile *file, const void *bytes, size_t size);
bool lk_outfile_commit(lk_outfile *file, lk_error *error);

/* All of the above at once. */
bool lk_write_file(const char *path, const GString *contents, lk_error *error);
