/* Putting a verdict into words. */
#pragma once

#include "dupes/collection.h"
#include "dupes/verdict.h"

/* What was done to `original` to make `copy`, such as "cropped, mirrored". The verdict has them in
 * that order. The text is interned. */
const char *lk_relation_name(lk_verdict verdict, const lk_specimen *original,
                             const lk_specimen *copy);
