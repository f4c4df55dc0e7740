#include "ingest/recipe.h"

#include "base/choice.h"
#include "feature/canvas.h"
#include "store/models.h"

GPtrArray *lk_recipe_parse(const char *names, lk_error *error)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    if (names && g_ascii_strcasecmp(names, "all") == 0) {
        for (size_t n = 0; lk_method_at(n); n++)
            if (!((const lk_method *)lk_method_at(n))->learned)
                g_ptr_array_add(named, (void *)lk_method_at(n));
    } else if (names) {
        g_auto(GStrv) list = g_strsplit(*names ? names : " ", ",", -1);
        for (char **name = list; *name; name++) {
            const lk_method *method = lk_method_find(g_strstrip(*name), error);
            if (!method)
                return nullptr;
            g_ptr_array_add(named, (void *)method);
        }
    }
    return g_steal_pointer(&named);
}

/* Whether methods that later versions bring are wanted too: so it is until a run narrows them. */
static bool wants_all(lk_db *db, const GPtrArray *named)
{
    g_autoptr(GPtrArray) left_out = lk_recipe_parse("all", nullptr);
    for (guint i = 0; i < named->len; i++)
        g_ptr_array_remove(left_out, named->pdata[i]);
    if (named->len)
        lk_run(db, "REPLACE INTO setting VALUES ('narrowed', ?)", lk_int(left_out->len > 0));
    return !lk_run(db, "SELECT value FROM setting WHERE name = 'narrowed'");
}

int64_t lk_recipe_create_method(lk_db *db, const lk_method *method, size_t size)
{
    return lk_method_create(db, &(lk_stored_method){.name = (char *)method->choice.name,
                                                    .version = method->version,
                                                    .kind = method->kind,
                                                    .traits = method->traits,
                                                    .size = size,
                                                    .metric = (char *)method->metric});
}

static void create_tables(lk_db *db, const GPtrArray *named)
{
    bool all = wants_all(db, named);
    g_autoptr(GPtrArray) before = lk_methods_load(db);
    const lk_method *m;
    for (size_t n = 0; (m = (const lk_method *)lk_method_at(n)); n++) {
        const lk_stored_method *stored = lk_methods_named(before, m->choice.name);
        if (m->learned)
            continue;
        if (stored ? stored->version != m->version
                   : all || g_ptr_array_find((GPtrArray *)named, m, nullptr))
            lk_recipe_create_method(db, m, m->size);
    }
}

bool lk_recipe_spares_imports(lk_db *db, lk_error *error)
{
    g_autoptr(GPtrArray) methods = lk_methods_load(db);
    for (guint i = 0; i < methods->len; i++) {
        const lk_stored_method *stored = methods->pdata[i];
        if (stored->kind == LK_KIND_ROW && lk_method_find(stored->name, nullptr))
            return lk_fail(error, LK_ERROR_VERSION,
                           "the imported vectors called %s have the name of a method that is now "
                           "built in; export them, import them --as another name, and run "
                           "'likeness remove --method %s'",
                           stored->name, stored->name);
    }
    return true;
}

lk_recipe lk_recipe_prepare(lk_db *db, const GPtrArray *named)
{
    create_tables(db, named);
    lk_recipe recipe = {g_array_new(FALSE, FALSE, sizeof(lk_ingredient)),
                        g_hash_table_new(nullptr, nullptr), lk_methods_load(db)};
    for (guint i = 0; i < recipe.stored->len; i++) {
        const lk_stored_method *stored = recipe.stored->pdata[i];
        lk_ingredient ingredient = {lk_method_find(stored->name, nullptr), stored, nullptr};
        if (!ingredient.method)
            continue;
        g_array_append_val(recipe.ingredients, ingredient);
        if (!stored->complete)
            lk_method_find_lacking(db, stored, recipe.lacking);
    }
    return recipe;
}

bool lk_recipe_covers(const lk_recipe *recipe, const GPtrArray *named, lk_error *error)
{
    for (guint i = 0; i < named->len; i++) {
        const lk_method *method = named->pdata[i];
        if (method->learned && !lk_methods_named(recipe->stored, method->choice.name))
            return lk_fail(error, LK_ERROR_USAGE, "the method %s needs a model; add --model %s",
                           method->choice.name, method->choice.name);
    }
    return true;
}

bool lk_recipe_get_models(const lk_recipe *recipe, const lk_index *index, lk_db *db,
                          lk_error *error)
{
    for (guint i = 0; i < recipe->ingredients->len; i++) {
        lk_ingredient *it = &g_array_index(recipe->ingredients, lk_ingredient, i);
        if (it->method->learned &&
            !(it->model = lk_method_model(db, it->stored, index->models, index->threads, error)))
            return false;
    }
    return true;
}

GBytes *lk_ingredient_make(lk_ingredient ingredient, lk_canvas *canvas, lk_error *error)
{
    if (!ingredient.model) {
        lk_descriptor made = lk_describe(canvas, ingredient.method);
        return g_bytes_new(made.data, made.size);
    }
    g_autofree float *embedding = g_malloc(ingredient.stored->size);
    if (lk_model_embed_image(ingredient.model, lk_canvas_image(canvas), embedding, error))
        return g_bytes_new_take(g_steal_pointer(&embedding), ingredient.stored->size);
    lk_blame_model(ingredient.stored->name, error);
    return nullptr;
}

void lk_recipe_clear(lk_recipe *recipe)
{
    g_array_unref(recipe->ingredients);
    g_hash_table_unref(recipe->lacking);
    g_ptr_array_unref(recipe->stored);
}

static gboolean is_at_hand(void *item, [[maybe_unused]] void *unused, void *db)
{
    return lk_run(db, "SELECT 1 FROM file WHERE item = ? AND state = 0",
                  lk_int((int64_t)GPOINTER_TO_SIZE(item))) != 0;
}

bool lk_recipe_has_arrears(lk_db *db, const lk_recipe *recipe)
{
    return g_hash_table_find(recipe->lacking, is_at_hand, db) != nullptr;
}

void lk_recipe_conclude(lk_db *db, const lk_recipe *recipe)
{
    g_autoptr(GHashTable) lacking = g_hash_table_new(nullptr, nullptr);
    for (guint i = 0; i < recipe->ingredients->len; i++) {
        const lk_stored_method *stored =
            g_array_index(recipe->ingredients, lk_ingredient, i).stored;
        if (!stored->complete && lk_method_find_lacking(db, stored, lacking) == 0)
            lk_method_mark_complete(db, stored);
    }
}

bool lk_kinds_parse(const char *names, unsigned *kinds, lk_error *error)
{
    *kinds = names && g_ascii_strcasecmp(names, "all") == 0 ? UINT_MAX : 0;
    g_auto(GStrv) list = names && !*kinds ? g_strsplit(*names ? names : " ", ",", -1) : nullptr;
    for (char **name = list; name && *name; name++) {
        const lk_kind_info *kind = lk_choose(lk_kind_at, "kind", g_strstrip(*name), error);
        if (!kind)
            return false;
        if (!kind->decode)
            return lk_fail(error, LK_ERROR_USAGE, "%s has no file; use 'likeness import'",
                           kind->noun);
        *kinds |= lk_kind_bit(kind->kind);
    }
    return true;
}

unsigned lk_kinds_settle(lk_db *db, unsigned named)
{
    if (named)
        lk_run(db, "REPLACE INTO setting VALUES ('kinds left out', ?)", lk_int(~named));
    return ~(unsigned)lk_run(db, "SELECT value FROM setting WHERE name = 'kinds left out'");
}
