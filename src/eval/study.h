/* One call of lk_evaluate: what its trials share, and what they leave for plots and the report. */
#pragma once

#include "base/progress.h"
#include "eval/truth.h"
#include "search/view.h"

enum {
    LK_GLIMPSE = 8 /* results kept of each ranking */
};

/* The top of one query's ranking. */
typedef struct {
    uint32_t entries[LK_GLIMPSE];
    bool relevant[LK_GLIMPSE];
    uint8_t count;
} lk_glimpse;

/* What is kept of a trial, for each question. */
typedef struct {
    double *average_precisions;
    lk_glimpse *glimpses;
    char *tag; /* names the trial among files: "color-l1" */
} lk_record;

typedef struct {
    lk_index *index;
    const lk_eval_options *options;
    lk_view *view;
    lk_roster *roster;
    lk_truth *truth;
    GHashTable *labels; /* by concept */
    lk_meter meter;

    lk_evaluation *result; /* an arena */
    lk_record *records;    /* one for each trial */
    size_t record_count;
    GPtrArray *written; /* paths */
} lk_study;

lk_study lk_study_start(lk_index *index, const lk_eval_options *options);
void lk_study_clear(lk_study *study);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_study, lk_study_clear)

/* Finds, before any work is done, an output that could not or must not be written. */
bool lk_study_check_outputs(const lk_study *study, lk_error *error);

/* The path of an output: `path` itself if `tag` is NULL, else with "-tag" before its extension.
 * Fails if that is one of the study's inputs. The path is the result's, and is listed in it. */
const char *lk_study_output(lk_study *study, const char *path, const char *tag, lk_error *error);
