/* The models that an index uses, opened on first need and kept. Any thread may call anything. */
#pragma once

#include "model/model.h"

/* What an index knows of the model behind one of its methods. */
typedef struct {
    char *source; /* what to give --model to get it again */
    char *folder;
    char *fingerprint;
    int64_t stamp; /* when it had that fingerprint */
    lk_precision precision;
} lk_model_record;

void lk_model_record_clear(lk_model_record *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_model_record, lk_model_record_clear)

/* Says which model the message in `error` is about, and is false. */
bool lk_blame_model(const char *source, lk_error *error);

typedef struct lk_rack lk_rack;

lk_rack *lk_rack_new(void);
void lk_rack_free(lk_rack *rack);

/* Takes over a model that is packed as the record says. */
void lk_rack_add(lk_rack *rack, const lk_model_record *record, lk_model *model);

/* A model that lasts as long as the rack. With `threads` of 0 it is only fit for text.
 * LK_ERROR_VERSION if the folder now holds other weights. */
lk_model *lk_rack_get(lk_rack *rack, const lk_model_record *record, unsigned threads,
                      lk_error *error);
