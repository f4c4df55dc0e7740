/* The verdicts reached so far, by the contents they are about, kept in the cache between runs. */
#pragma once

#include "dupes/collection.h"
#include "dupes/verdict.h"

typedef struct lk_docket lk_docket;

/* Empty if the cache has nothing sound. Borrows the collection. */
lk_docket *lk_docket_open(const lk_collection *collection);
void lk_docket_close(lk_docket *docket);

/* In both of these, `a` is below `b`. NULL if there is no verdict. */
const lk_verdict *lk_docket_find(const lk_docket *docket, lk_pair pair);
void lk_docket_add(lk_docket *docket, lk_pair pair, lk_verdict verdict);

/* Writes what was added, if the cache can be written. */
void lk_docket_save(lk_docket *docket);
