/* A second copy of the tags and dismissals, which alone cannot be made again from the files. It is
 * a small database beside the catalogue that knows items by their hashes, and so outlasts it. */
#pragma once

#include "store/db.h"

#define LK_TAG_COPY "tags.db"

/* From now on, each commit to the catalogue first brings the copy up to date. */
void lk_tag_copy_follow(lk_db *catalogue);

/* Whether the file starts as a copy does, and so is no table of text. */
bool lk_is_tag_copy(const char *path);

/* Fails unless the file is a copy. One that a killed run left empty fails with LK_ERROR_NOT_FOUND,
 * as does none at all. */
lk_db *lk_tag_copy_open(const char *path, lk_error *error);
