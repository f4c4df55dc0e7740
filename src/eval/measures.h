/* Scoring one query's ranking. The definitions are trec_eval's. */
#pragma once

#include "likeness.h"

/* A relevant result. */
typedef struct {
    uint32_t rank; /* from 1 */
    int grade;
} lk_find;

/* All that the measures need to know of a ranking. */
typedef struct {
    const lk_find *finds; /* by rank */
    size_t found;
    const int *grades; /* of everything relevant, found or not, falling */
    size_t relevant;   /* at least 1 */
} lk_outcome;

enum {
    LK_MEASURE_COUNT = 4
};

/* The first is average precision. */
lk_measure lk_measure_at(size_t n);

static inline size_t lk_score_count(size_t depths)
{
    return LK_MEASURE_COUNT + 2 * depths;
}

/* Writes each measure, then precision at each depth, then recall at each. */
void lk_score(const lk_outcome *outcome, const size_t *depths, size_t depth_count, double *scores);
