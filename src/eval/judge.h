/* Putting one question to a search plan, and scoring the answer. */
#pragma once

#include "eval/study.h"
#include "search/example.h"

/* What the threads of a trial share. */
typedef struct {
    const lk_study *study;
    const lk_plan *plan;
    const char *run_tag; /* NULL unless a run is written */
    size_t items;
    uint32_t *first; /* the first entry of each of so many items */
    uint32_t *next;  /* after each entry, the next of the same item */
} lk_court;

/* Fails unless each of the plan's methods covers exactly the study's collection. */
bool lk_court_open(lk_court *court, const lk_study *study, const lk_plan *plan, lk_error *error);
void lk_court_clear(lk_court *court);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_court, lk_court_clear)

typedef struct {
    double *scores; /* the caller's; see lk_score */
    GString *run;   /* the caller's */
    lk_glimpse glimpse;
    double mean_distance, seconds;
    size_t results, examined;
} lk_verdict;

/* One thread's workspace. */
typedef struct lk_judge lk_judge;

lk_judge *lk_judge_new(const lk_court *court);
void lk_judge_free(lk_judge *judge);

bool lk_judge_hear(lk_judge *judge, const lk_question *question, lk_verdict *verdict,
                   lk_error *error);
