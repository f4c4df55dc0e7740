#include "model/rack.h"

#include "base/lock.h"
#include "model/identity.h"
#include "model/parts.h"

typedef struct {
    lk_model *model;
    char *folder, *fingerprint;
    int64_t stamp;
    lk_precision precision;
    bool packed;
} slot;

struct lk_rack {
    GMutex lock;
    GArray *slots;
};

void lk_model_record_clear(lk_model_record *record)
{
    g_free(record->source);
    g_free(record->folder);
    g_free(record->fingerprint);
    *record = (lk_model_record){};
}

bool lk_blame_model(const char *source, lk_error *error)
{
    return lk_fail_within(error, "cannot use the model %s", source);
}

static void clear_slot(void *data)
{
    slot *s = data;
    lk_model_free(s->model);
    g_free(s->folder);
    g_free(s->fingerprint);
}

lk_rack *lk_rack_new(void)
{
    lk_rack *rack = g_new(lk_rack, 1);
    g_mutex_init(&rack->lock);
    rack->slots = g_array_new(FALSE, FALSE, sizeof(slot));
    g_array_set_clear_func(rack->slots, clear_slot);
    return rack;
}

void lk_rack_free(lk_rack *rack)
{
    g_array_unref(rack->slots);
    g_mutex_clear(&rack->lock);
    g_free(rack);
}

static slot *find(const lk_rack *rack, const lk_model_record *record, int64_t stamp)
{
    for (guint i = 0; i < rack->slots->len; i++) {
        slot *s = &g_array_index(rack->slots, slot, i);
        if (s->stamp == stamp && s->precision == record->precision &&
            g_str_equal(s->folder, record->folder) &&
            g_str_equal(s->fingerprint, record->fingerprint))
            return s;
    }
    return nullptr;
}

static slot *add(lk_rack *rack, const lk_model_record *record, int64_t stamp, lk_model *model)
{
    slot s = {model, g_strdup(record->folder), g_strdup(record->fingerprint),
              stamp, record->precision,        false};
    g_array_append_val(rack->slots, s);
    return &g_array_index(rack->slots, slot, rack->slots->len - 1);
}

void lk_rack_add(lk_rack *rack, const lk_model_record *record, lk_model *model)
{
    LK_LOCK(&rack->lock);
    if (find(rack, record, record->stamp))
        lk_model_free(model);
    else
        add(rack, record, record->stamp, model)->packed = true;
}

static bool verify(const lk_model_record *record, int64_t stamp, lk_error *error)
{
    if (stamp == record->stamp)
        return true;
    if (!lk_folder_has(record->folder, LK_CONFIG_FILE))
        return lk_fail(error, LK_ERROR_NOT_FOUND,
                       "it is no longer in %s; name it again with 'likeness index --model'",
                       record->folder);
    g_autofree char *fingerprint = lk_model_fingerprint(record->folder, error);
    return fingerprint &&
           (g_str_equal(fingerprint, record->fingerprint) ||
            lk_fail(error, LK_ERROR_VERSION,
                    "it has changed since indexing; run 'likeness index' to recompute"));
}

static lk_model *get(lk_rack *rack, const lk_model_record *record, unsigned threads,
                     lk_error *error)
{
    int64_t stamp = lk_model_stamp(record->folder);
    slot *s = find(rack, record, stamp);
    if (!s) {
        lk_model *model =
            verify(record, stamp, error) ? lk_model_open(record->folder, error) : nullptr;
        if (!model)
            return nullptr;
        s = add(rack, record, stamp, model);
    }
    if (threads && !s->packed &&
        !(s->packed = lk_model_pack(s->model, s->precision, threads, error)))
        return nullptr;
    return s->model;
}

lk_model *lk_rack_get(lk_rack *rack, const lk_model_record *record, unsigned threads,
                      lk_error *error)
{
    LK_LOCK(&rack->lock);
    lk_model *model = get(rack, record, threads, error);
    if (!model)
        lk_blame_model(record->source, error);
    return model;
}
