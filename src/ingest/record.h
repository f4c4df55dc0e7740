/* What reading a file gave, and writing that to the catalogue. */
#pragma once

#include "ingest/spool.h"
#include "ingest/survey.h"
#include "store/items.h"
#include "text/labels.h"

enum {
    LK_SLOT_FRAME = -1
};

/* What became of one content, which many files may hold. */
typedef struct {
    lk_item item;
    int64_t id;        /* 0 until the catalogue has the item */
    GBytes *preview;   /* NULL if it was not decoded, or once it is stored */
    lk_spool *parts;   /* descriptors, each in the slot of its ingredient, and frames */
    lk_labels *labels; /* there when the preview is */
    lk_status status;
    char *reason; /* for the status; with LK_OK, a warning or NULL */
    bool ready;   /* its reader is done with it */
} lk_finding;

void lk_finding_free(lk_finding *finding);

typedef struct {
    const lk_job *job;
    lk_finding *finding;
} lk_outcome;

/* Runs inside a transaction. */
void lk_record(const lk_survey *survey, lk_outcome outcome);
