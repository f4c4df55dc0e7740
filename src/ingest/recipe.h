/* Which descriptors an update computes. */
#pragma once

#include "feature/method.h"
#include "store/descriptors.h"
#include "store/index.h"

typedef struct {
    const lk_method *method;
    const lk_stored_method *stored;
    lk_model *model; /* of a learned method, after lk_recipe_get_models */
} lk_ingredient;

/* The descriptor of the canvas's image. Only a model can fail. */
GBytes *lk_ingredient_make(lk_ingredient ingredient, lk_canvas *canvas, lk_error *error);

typedef struct {
    GArray *ingredients;
    GHashTable *lacking; /* the ids of items that lack one of them */
    GPtrArray *stored;   /* owns the ingredients' stored methods */
} lk_recipe;

/* The lk_methods in `names`, a list as in lk_update_options; none if it is NULL. */
GPtrArray *lk_recipe_parse(const char *names, lk_error *error);

/* Fails if imported vectors have the name of a built-in method, which would take their place. */
bool lk_recipe_spares_imports(lk_db *db, lk_error *error);

/* Gives the catalogue a table for each method that it should have and has not, or has from another
 * version. Runs inside a transaction. */
lk_recipe lk_recipe_prepare(lk_db *db, const GPtrArray *named);
void lk_recipe_clear(lk_recipe *recipe);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_recipe, lk_recipe_clear)

/* Fails if a learned method is named that has no model. */
bool lk_recipe_covers(const lk_recipe *recipe, const GPtrArray *named, lk_error *error);

bool lk_recipe_get_models(const lk_recipe *recipe, const lk_index *index, lk_db *db,
                          lk_error *error);

static inline bool lk_recipe_is_lacked_by(const lk_recipe *recipe, int64_t item)
{
    return g_hash_table_contains(recipe->lacking, GSIZE_TO_POINTER(item));
}

/* Whether some file that is at hand must be read again for a descriptor. */
bool lk_recipe_has_arrears(lk_db *db, const lk_recipe *recipe);

/* Marks the methods that every item now has, so that later runs need not look. */
void lk_recipe_conclude(lk_db *db, const lk_recipe *recipe);

/* The set of kinds in `names`, a list as in lk_update_options; none if it is NULL. */
bool lk_kinds_parse(const char *names, unsigned *kinds, lk_error *error);

/* Remembers `named` unless it is none, and returns the kinds to take in. */
unsigned lk_kinds_settle(lk_db *db, unsigned named);

/* lk_method_create for a built-in or learned method whose descriptors take `size` bytes at most. */
int64_t lk_recipe_create_method(lk_db *db, const lk_method *method, size_t size);
