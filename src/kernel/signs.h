/* Short codes of a vector's offset from its cluster's centre, and the squared Euclidean distances
 * that they suggest. Widths are multiples of LK_SIGN_BLOCK. */
#pragma once

#include "base/select.h"
#include "kernel/isa.h"

#include <stddef.h>
#include <stdint.h>

enum {
    LK_SIGN_BLOCK = 64
};

/* Four bits a coordinate. */
typedef struct {
    uint32_t cluster;
    float norm; /* of the offset */
    float sign_scale, scale, term;
    uint32_t levels[];
} lk_nibbles;

static inline size_t lk_nibbles_size(size_t width)
{
    return sizeof(lk_nibbles) + width / 2;
}

/* One bit a coordinate, of rows side by side. A lane with no row has a NaN for its norm. */
typedef struct {
    float norms[LK_LANES], scales[LK_LANES];
    uint32_t rows[LK_LANES];
    uint8_t signs[][LK_LANES]; /* eight to a byte; the rows go 0, 8, 1, 9 and so on */
} lk_sign_panel;

static inline size_t lk_sign_panel_size(size_t width)
{
    return sizeof(lk_sign_panel) + LK_LANES * width / 8;
}

/* A query's offset from one centre. */
typedef struct {
    float norm, step;
    uint8_t tables[][LK_LANES]; /* for the lower half of each byte of signs, then for the upper */
} lk_sign_probe;

static inline size_t lk_sign_probe_size(size_t width)
{
    return sizeof(lk_sign_probe) + LK_LANES * width / 4;
}

/* How many rows of `width` factors a rotation takes: each is ±√½, at random. */
static inline size_t lk_rotation_stages(size_t width)
{
    return 2 * (size_t)(64 - __builtin_clzll(width - 1));
}

/* The standard errors of the two estimates, over the product of the norms and times √width. */
constexpr float LK_SIGN_ERROR = 1.55F;
constexpr float LK_NIBBLE_ERROR = 0.22F;

typedef struct {
    /* In place. `scratch`, here and below, has room for two vectors. */
    void (*rotate)(float *vector, const float *factors, size_t width, float *scratch);
    /* Fills all but `cluster`. */
    void (*encode)(const float *vector, const float *centre, size_t width, float *scratch,
                   lk_nibbles *code);
    void (*seat)(const lk_nibbles *code, size_t width, uint32_t row, lk_sign_panel *panel,
                 size_t lane);
    void (*aim)(const float *query, const float *centre, size_t width, float *scratch,
                lk_sign_probe *probe);
    /* Lists and counts the rows whose estimate, less `doubt` times the product of the norms, is at
     * most `ceiling`. That is also their value. Meanwhile it fetches as many bytes from `ahead`, if
     * given. */
    size_t (*screen)(const lk_sign_probe *probe, const lk_sign_panel *panels, size_t count,
                     size_t width, float doubt, float ceiling, const void *ahead, lk_pick *out);
    /* The estimate, less the square of the query's distance to the row's centre. */
    float (*estimate)(const float *query, const lk_nibbles *code, size_t width);
} lk_signs_kernels;

LK_DECLARE_KERNELS(signs)
