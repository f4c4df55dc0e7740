/* Matrix products, on oneDNN 2 or 3. */
#pragma once

#include "base/error.h"

/* From the slowest. A product of LK_INT8 takes unsigned by signed bytes, and gives int32_t; the
 * others give floats. */
typedef enum {
    LK_F32,
    LK_BF16,
    LK_INT8,
} lk_precision;

static inline size_t lk_precision_size(lk_precision precision)
{
    return sizeof(float) >> precision;
}

typedef enum {
    LK_BY_ROWS,
    LK_BY_COLUMNS,
    LK_PACKED, /* by lk_pack */
} lk_order;

/* Of a product (rows x inner) (inner x columns). The left factor and the result lie by rows. */
typedef struct {
    size_t rows, inner, columns;
    lk_precision precision;
    lk_order order; /* of the right factor */
} lk_factors;

/* Loads the library. It must have succeeded before anything below is called. */
bool lk_matmul_start(lk_error *error);

/* Whether this CPU has instructions that make the precision worth using. */
bool lk_matmul_favours(lk_precision precision);

/* Whether both factors may use all eight bits; older CPUs would saturate. */
bool lk_matmul_takes_full_bytes(void);

/* Works on the calling thread alone, and keeps the code it generates for each shape. After a
 * failure it does nothing more. */
typedef struct lk_multiplier lk_multiplier;

lk_multiplier *lk_multiplier_new(void);
void lk_multiplier_free(lk_multiplier *multiplier);
bool lk_multiplier_ok(const lk_multiplier *multiplier, lk_error *error);

void lk_multiply(lk_multiplier *multiplier, lk_factors factors, const void *left, const void *right,
                 void *result);

/* A right factor in the order that is quickest, for any number of rows. Goes to g_aligned_free. */
void *lk_pack(lk_multiplier *multiplier, lk_factors factors, const void *right);
