/* What only the files themselves can tell, decoded at full size. */
#pragma once

#include "dupes/collection.h"
#include "dupes/verdict.h"
#include "media/reader.h"

/* Remembers a digest of each specimen's pixels, so that it is decoded once. For any thread. */
typedef struct lk_pixel_lab lk_pixel_lab;

lk_pixel_lab *lk_pixel_lab_new(void);
void lk_pixel_lab_free(lk_pixel_lab *lab);

/* For two copies of one size whose previews show no change: sets the verdict's `pixels`, and
 * withdraws it if the pictures are drawn and their small print differs. */
void lk_pixel_lab_test(lk_pixel_lab *lab, lk_reader *readers[2], const lk_specimen *a,
                       const lk_specimen *b, lk_verdict *verdict);
