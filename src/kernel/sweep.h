/* Finding the rows of a slab that may be within some distance of each of many queries. */
#pragma once

#include "kernel/grid.h"

enum {
    LK_SWEEP_TILE = 8 /* queries that meet a row at once */
};

typedef struct {
    lk_slab_form form;
    const lk_slab *slab;
    uint32_t shown[LK_SLAB / 32]; /* a bit for each row that counts */
    /* `count` probes aimed at the slab, end to end, with room to the end of their last tile. */
    const lk_probe *probes;
    size_t count;
    const _Atomic float *ceilings; /* one for each of those; not negative, and they may fall */
    void *scratch;                 /* of 2 * LK_LANES * width bytes */
    /* Hears of every row that is within a query's ceiling, and of some that are not. The true
     * distance lies from `least` to `most`. */
    void (*found)(void *context, size_t query, size_t row, float least, float most);
    void *context;
} lk_sweep_job;

static inline lk_probe *lk_probe_at(const lk_probe *probes, size_t width, size_t n)
{
    return (lk_probe *)((char *)probes + n * (sizeof *probes + width));
}

typedef struct {
    void (*run)(const lk_sweep_job *job);
} lk_sweep_kernels;

LK_DECLARE_KERNELS(sweep)
