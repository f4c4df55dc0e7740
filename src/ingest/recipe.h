/* Which descriptors an update computes. */
#pragma once

#include "feature/method.h"
#include "store/descriptors.h"

typedef struct {
    const lk_method *method;
    const lk_stored_method *stored;
} lk_ingredient;

typedef struct {
    GArray *ingredients;
    GHashTable *lacking; /* the ids of items that lack one of them */
    GPtrArray *stored;   /* owns the ingredients' stored methods */
} lk_recipe;

/* The lk_methods in `names`, a list as in lk_update_options; none if it is NULL. */
GPtrArray *lk_recipe_parse(const char *names, lk_error *error);

/* Gives the catalogue a table for each method that it should have and has not, or has from another
 * version. Runs inside a transaction. */
lk_recipe lk_recipe_prepare(lk_db *db, const GPtrArray *named);
void lk_recipe_clear(lk_recipe *recipe);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_recipe, lk_recipe_clear)

static inline bool lk_recipe_is_lacked_by(const lk_recipe *recipe, int64_t item)
{
    return g_hash_table_contains(recipe->lacking, GSIZE_TO_POINTER(item));
}

/* Whether some file that is at hand must be read again for a descriptor. */
bool lk_recipe_has_arrears(lk_db *db, const lk_recipe *recipe);

/* Marks the methods that every item now has, so that later runs need not look. */
void lk_recipe_conclude(lk_db *db, const lk_recipe *recipe);
