/* Decoding one content and describing its parts. */
#pragma once

#include "ingest/record.h"
#include "media/reader.h"

typedef struct {
    const lk_survey *survey;
    const char *directory; /* for a spool */
    lk_reader *reader;     /* which has loaded the file */
    lk_canvas *canvas;
    unsigned threads;
    const bool *needed; /* for each ingredient: whether the item lacks it */
    bool (*may_go_on)(void *context, lk_error *error);
    void *context;
    bool fatal; /* set by a failure that is no verdict on the file, and should end the run */
} lk_examination;

/* Fails as LK_ERROR_FOREIGN if the survey leaves this kind out. */
bool lk_survey_takes(const lk_survey *survey, unsigned kinds, lk_error *error);

/* Fills in the finding's results. */
bool lk_examine(lk_examination *examination, lk_finding *finding, lk_error *error);
