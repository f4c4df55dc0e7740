/* Which of a group to keep, and why. */
#pragma once

#include "dupes/collection.h"
#include "dupes/verdict.h"

/* What the verdicts on a specimen hold against it. */
typedef struct {
    bool marked; /* it has a border or something painted on it */
    bool cropped, greyed;
} lk_edits;

/* Adds what a verdict says of its first picture and of its second. */
void lk_note_edits(lk_verdict verdict, lk_edits *first, lk_edits *second);

typedef struct {
    const lk_specimen *specimen;
    const lk_holder *holder;
    lk_edits edits;
    bool sidecar;
    int strayness;
} lk_contender;

/* How many words of a path say that the file is a spare, or is yet to be filed. Only differences
 * mean anything: a whole collection may lie in /mnt/backup. */
int lk_strayness(const char *path);

/* Below zero if `a` is the better to keep. `why`, which may be NULL, gets the reason that decided.
 */
int lk_compare_contenders(const lk_contender *a, const lk_contender *b, const char **why);
