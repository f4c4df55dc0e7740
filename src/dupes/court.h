/* Judging pairs of specimens: on all threads, and each pair only once. */
#pragma once

#include "base/progress.h"
#include "dupes/docket.h"
#include "dupes/pixels.h"

typedef struct {
    lk_desk *desk;
    lk_reader *readers[2];
} lk_bench;

typedef struct {
    lk_collection *collection;
    lk_docket *docket;
    lk_pixel_lab *lab;
    unsigned threads;
    lk_bench *benches; /* one for each thread */
    GMutex lock;       /* guards the meter and the error */
    lk_meter meter;
    lk_error *error;
} lk_court;

/* Borrows all that it is given. Whatever fails later fills `error`. */
lk_court *lk_court_new(lk_collection *collection, unsigned threads, lk_meter meter,
                       lk_error *error);
void lk_court_free(lk_court *court);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_court, lk_court_free)

/* Counts one step of progress, from any thread. False if the caller asks to stop. */
bool lk_court_step(lk_court *court);

/* Reaches a verdict on each lk_pair. */
bool lk_court_hear(lk_court *court, const GArray *pairs);

/* Of a pair that was heard, either way round; `a` is the verdict's first picture. */
lk_verdict lk_court_verdict(const lk_court *court, lk_pair pair);
