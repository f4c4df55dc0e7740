/* Reading the files of a model's folder. Messages name the file, and callers the folder. */
#pragma once

#include "base/error.h"

#include <jansson.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef int lk_fd;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(lk_fd, close, -1)

/* Whether a model's folder has an entry of this name. */
bool lk_folder_has(const char *folder, const char *name);

/* Opens a regular file there, never blocking on a FIFO, and gives its size. -1 on failure. */
lk_fd lk_open_part(const char *folder, const char *name, uint64_t *size, lk_error *error);

/* The text of one, without any byte order mark, and with a zero byte after it. */
char *lk_read_part(const char *folder, const char *name, lk_error *error);

/* The object that one holds. */
json_t *lk_read_json(const char *folder, const char *name, lk_error *error);

/* Reads all `size` bytes, or sets errno. */
bool lk_read_at(int fd, uint64_t offset, void *out, size_t size);

/* Hands the first `size` bytes to `take`, a piece at a time, or sets errno. */
bool lk_read_through(int fd, uint64_t size, void (*take)(const void *, size_t, void *context),
                     void *context);
