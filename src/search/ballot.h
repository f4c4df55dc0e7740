/* Which pictures of a set are worth matching with which, found without matching every pair. */
#pragma once

#include "metric/landmarks.h"

typedef struct lk_ballot lk_ballot;

/* Borrows `pictures`, of which there are at most 65,535. */
lk_ballot *lk_ballot_hold(const lk_landmarks *const *pictures, size_t count, unsigned threads);
void lk_ballot_free(lk_ballot *ballot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_ballot, lk_ballot_free)

/* Writes how strongly the keypoints of `picture` point to each picture of the set. */
void lk_ballot_tally(const lk_ballot *ballot, size_t picture, float *votes);
