#include "ingest/learning.h"

#include "base/choice.h"
#include "feature/methods.h"
#include "ingest/recipe.h"
#include "model/hub.h"
#include "model/identity.h"
#include "store/models.h"

typedef struct {
    lk_model_record record; /* its precision is the most that is allowed */
    bool insists;           /* on that, whatever the index has used so far */
    lk_model *model;
    const lk_method *method;
} offer;

static void free_offer(offer *o)
{
    lk_model_record_clear(&o->record);
    lk_model_free(o->model);
    g_free(o);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(offer, free_offer)

/* Completes an offer from its record's folder. */
static bool open_offer(offer *o, lk_error *error)
{
    const char *folder = o->record.folder;
    o->record.stamp = lk_model_stamp(folder);
    if (!(o->model = lk_model_open(folder, error)) ||
        !(o->record.fingerprint = lk_model_fingerprint(folder, error)))
        return false;
    o->method = lk_model_family(o->model) == LK_CLIP ? &lk_method_clip : &lk_method_dinov2;
    return true;
}

static offer *offer_for(const GPtrArray *offers, const lk_method *method)
{
    for (guint i = 0; i < offers->len; i++)
        if (((offer *)offers->pdata[i])->method == method)
            return offers->pdata[i];
    return nullptr;
}

static bool add_named(GPtrArray *offers, const char *name, const lk_choice *precision,
                      lk_meter *meter, lk_error *error)
{
    g_autoptr(offer) o = g_new0(offer, 1);
    o->insists = precision != nullptr;
    o->record.precision = precision ? (lk_precision)(precision - lk_precision_at(0)) : LK_INT8;
    o->record.folder = lk_hub_find(name, &o->record.source, meter, error);
    if (!o->record.folder || !open_offer(o, error))
        return lk_blame_model(name, error);
    if (offer_for(offers, o->method))
        return lk_fail(error, LK_ERROR_USAGE, "an index takes one %s model; leave out %s",
                       o->method->choice.name, name);
    g_ptr_array_add(offers, g_steal_pointer(&o));
    return true;
}

GPtrArray *lk_learning_offers(const lk_update_options *options, lk_error *error)
{
    const lk_choice *precision = nullptr;
    if (options->precision &&
        !(precision = lk_choose(lk_precision_at, "precision", options->precision, error)))
        return nullptr;
    if (precision && !(options->models && *options->models)) {
        lk_set_error(error, LK_ERROR_USAGE, "a precision goes with a model; name it with --model");
        return nullptr;
    }
    lk_meter meter = {options->progress, options->context, {}};
    g_autoptr(GPtrArray) offers = g_ptr_array_new_with_free_func((GDestroyNotify)free_offer);
    for (const char *const *name = options->models; name && *name; name++)
        if (!add_named(offers, *name, precision, &meter, error))
            return nullptr;
    return g_steal_pointer(&offers);
}

/* A folder that is gone is left for when the model is needed, as the run may not need it. */
static bool offer_if_changed(lk_db *db, const lk_stored_method *stored, const lk_method *method,
                             GPtrArray *offers, lk_error *error)
{
    g_autoptr(offer) o = g_new0(offer, 1);
    o->record = lk_model_record_load(db, stored);
    int64_t stamp = lk_model_stamp(o->record.folder);
    if (!stamp || (stamp == o->record.stamp && stored->version == method->version))
        return true;
    g_clear_pointer(&o->record.fingerprint, g_free);
    if (!open_offer(o, error))
        return lk_blame_model(o->record.source, error);
    if (o->method == method)
        g_ptr_array_add(offers, g_steal_pointer(&o));
    return true;
}

static bool take_up(const lk_index *index, lk_db *db, const lk_stored_method *stored, offer *o,
                    lk_error *error)
{
    const lk_method *m = o->method;
    g_auto(lk_model_record) before =
        stored ? lk_model_record_load(db, stored) : (lk_model_record){};
    bool same = stored && stored->version == m->version &&
                g_str_equal(before.fingerprint, o->record.fingerprint);
    size_t size = lk_model_dimensions(o->model) * sizeof(float);
    if (same && !o->insists)
        o->record.precision = before.precision;
    else if (lk_model_try(o->model, &o->record.precision, index->threads, error))
        lk_rack_add(index->models, &o->record, g_steal_pointer(&o->model));
    else
        return lk_blame_model(o->record.source, error);

    bool keep = same && o->record.precision == before.precision;
    lk_model_record_save(db, keep ? stored->id : lk_recipe_create_method(db, m, size), &o->record);
    return true;
}

bool lk_learning_settle(const lk_index *index, lk_db *db, GPtrArray *offers, lk_error *error)
{
    g_autoptr(GPtrArray) methods = lk_methods_load(db);
    const lk_method *m;
    for (size_t n = 0; (m = (const lk_method *)lk_method_at(n)); n++) {
        const lk_stored_method *stored = lk_methods_named(methods, m->choice.name);
        if (m->learned && stored && !offer_for(offers, m) &&
            !offer_if_changed(db, stored, m, offers, error))
            return false;
        offer *o = offer_for(offers, m);
        if (o && !take_up(index, db, stored, o, error))
            return false;
    }
    return true;
}
