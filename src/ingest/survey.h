/* Comparing what is on disk with what the catalogue remembers. Settles every file that need not be
 * read, and leaves a job for each of the others. */
#pragma once

#include "ingest/recipe.h"
#include "ingest/targets.h"
#include "ingest/walk.h"

typedef struct {
    const lk_target *target;
    lk_entry entry;
    int64_t item; /* what the path held before, or 0 */
    bool shown;   /* and searches showed it */
    bool same;    /* and it has not changed, but lacks a descriptor */
} lk_job;

typedef struct {
    lk_db *db; /* inside a transaction */
    const lk_recipe *recipe;
    lk_walker *walker;
    lk_ledger *ledger;
    GArray *jobs;
    unsigned kinds;  /* the set of those to take in */
    int64_t edition; /* of the reader and of that set */
} lk_survey;

/* Fails only if the caller cancels. */
bool lk_survey_target(lk_survey *survey, const lk_target *target, lk_error *error);

/* After all targets: settles the jobs that are known files under new names, and orders the rest. */
void lk_survey_finish(lk_survey *survey);

/* The record of a job's file, holding `item`. */
lk_file lk_job_file(const lk_job *job, lk_file_state state, int64_t item);

/* Counts a file that now holds `item`, having come from the record `origin` or, if 0, from none.
 * That record is deleted. */
void lk_job_account(lk_db *db, lk_ledger *ledger, const lk_job *job, int64_t item, int64_t origin);
