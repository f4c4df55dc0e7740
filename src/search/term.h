/* One part of a query: a descriptor and how to compare it with the rows of a corpus, or else scores
 * that are already known. */
#pragma once

#include "search/ranking.h"

typedef struct {
    lk_corpus *corpus;
    const lk_metric *metric;
    lk_descriptor query;
    /* For a query in several parts: see lk_term_ask. Only the functions below know of them. */
    const float *surcharges;
    float parts;
    struct {
        const float *by_item; /* how well each matches; 0 for not at all */
        size_t count;
    } scores;         /* of a term that has no corpus */
    float weight;     /* among the terms that are fused */
    bool optional;    /* an item that the corpus lacks counts as usual, and is not ruled out */
    unsigned threads; /* that this one query may use */
} lk_term;

static inline float lk_term_score(const lk_term *term, int64_t item)
{
    return (size_t)item < term->scores.count ? term->scores.by_item[item] : 0;
}

/* Sets the query. Of several parts, each is matched with its nearest row of an item, and the item's
 * distance is the mean; the row that has it is the one nearest the first part. Returns memory that
 * must outlast the term and then go to g_free. */
void *lk_term_ask(lk_term *term, const lk_descriptor *parts, size_t count);

/* An lk_measure_fn whose context is an lk_term. */
void lk_term_measure(const void *term, const uint32_t *rows, size_t count, float *out);

/* Measures `rows`, or all if it is NULL, and offers them to the ranking. */
void lk_term_examine(const lk_term *term, const uint32_t *rows, size_t count, lk_ranking *ranking);

/* The screen's value for each row, from codes in the cache. NULL if there are none. */
float *lk_term_screen(const lk_term *term, const lk_screen *screen);

/* For each row a value that its distance cannot fall below, or with a negative weight rise above.
 * NULL if the metric has no such bound. */
float *lk_term_bounds(const lk_term *term);
