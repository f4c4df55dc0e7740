/* Tags belong to items, and each person gives a tag once. Letter case does not tell tags apart. */
#pragma once

#include "store/db.h"

enum {
    LK_TAG_LIMIT = 1024 /* bytes of a tag, and of a person's name */
};

/* A tag or a person's name as it is stored: UTF-8, composed and squeezed. NULL if it is blank or
 * too long; the message calls it `noun`. */
char *lk_tag_clean(const char *text, const char *noun, lk_error *error);

/* Both take clean texts, and say whether anything changed. Without a `user`, everyone's goes. */
bool lk_tag_add(lk_db *db, int64_t item, const char *tag, const char *user);
bool lk_tag_remove(lk_db *db, int64_t item, const char *tag, const char *user);

/* Deletes the tags of items that no file refers to, and that were tagged at or below a path. */
void lk_tags_forget(lk_db *db, const char *path);

/* The item of the file at a path as typed, even if the file is missing; or 0. */
int64_t lk_item_at(lk_db *db, const char *path);
/* The same, but failing with what to do about it. */
bool lk_item_require(lk_db *db, const char *path, int64_t *item, lk_error *error);
