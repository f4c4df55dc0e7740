/* Writing named vectors, in the format that a path's extension names, so that they read back the
 * same to the last bit. */
#pragma once

#include "base/error.h"

typedef struct lk_vector_writer lk_vector_writer;

/* Exactly `count` rows must follow. */
lk_vector_writer *lk_vector_writer_open(const char *path, size_t count, size_t width,
                                        lk_error *error);
/* Leaves the path as it was, unless the writer was committed. */
void lk_vector_writer_close(lk_vector_writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_vector_writer, lk_vector_writer_close)

void lk_vector_writer_add(lk_vector_writer *writer, const char *name, const float *values);
bool lk_vector_writer_commit(lk_vector_writer *writer, lk_error *error);
