/* The sums that grid.c describes, one row a lane.
 *
 * A lone query waits for memory, so it reads the upper bits of all rows, and the lower bits only of
 * those that pass. Many queries wait for arithmetic, so two registers of rows are put together once
 * and then met by one tile of queries after another, as in a matrix product. */
#include "kernel/sweep.h"

#include "base/inline.h"
#include "kernel/lanes.h"

#include <math.h>
#include <stdatomic.h>

enum {
    FEW = 2, /* queries, which go one by one */
    TILE = LANES == 16 ? LK_SWEEP_TILE : LK_SWEEP_TILE / 2,
    AHEAD = 4096, /* bytes to prefetch */
};

typedef uint16_t halves __attribute__((vector_size(2 * LANES), aligned(2), may_alias));

typedef struct {
    float_lanes terms, errors;
} summary;

LK_INLINE unsigned shown_from(const lk_sweep_job *job, size_t row, size_t count)
{
    return job->shown[row / 32] >> row % 32 & UINT32_MAX >> (32 - count);
}

LK_INLINE summary summary_at(const lk_slab *slab, int plane, size_t row)
{
    lanes errors = __builtin_convertvector(*(const halves *)&slab->errors[plane][row], lanes);
    return (summary){*(const float_lanes *)&slab->terms[plane][row], (float_lanes)(errors << 16)};
}

/* Four coordinates a lane, and the next four. Missing lower bits count as the middle level. */
LK_INLINE void unpack(const uint32_t *upper, size_t width, int plane, lanes *levels)
{
    byte_lanes high = *(const byte_lanes *)upper, low = (byte_lanes){} + 0x88;
    if (plane == LK_FINE)
        low = *(const byte_lanes *)(upper + LK_SLAB * width / 8);
    lanes lower = (lanes){} + 0x0F0F0F0F;
    levels[0] = ((lanes)((unsigned_half_lanes)high << 4) & ~lower) | ((lanes)low & lower);
    levels[1] = ((lanes)high & ~lower) | ((lanes)low >> 4 & lower);
}

LK_INLINE lanes meet(lanes sums, lanes rows, const lk_probe *probe, size_t w, bool l1)
{
    lanes query = (lanes){} + ((const word *)probe->levels)[w];
    return l1 ? add_byte_products(sums, lesser_bytes(rows, query), (lanes){} + 0x01010101)
              : add_byte_products(sums, rows, query);
}

LK_INLINE float_lanes values_of(lanes sums, summary rows, const lk_probe *probe)
{
    return rows.terms + probe->term - probe->factor * __builtin_convertvector(sums, float_lanes);
}

LK_INLINE unsigned passing(const lk_sweep_job *job, size_t query, const lk_probe *probe,
                           float_lanes values, summary rows, bool l1)
{
    float ceiling = atomic_load_explicit(&job->ceilings[query], memory_order_relaxed);
    float_lanes reach = rows.errors + (ceiling + probe->error);
    return l1 ? lanes_at_most(values, reach) : lanes_at_most(values, reach * reach);
}

static void report(const lk_sweep_job *job, size_t query, size_t row, lanes sums)
{
    const lk_probe *probe = lk_probe_at(job->probes, job->form.width, query);
    summary rows = summary_at(job->slab, LK_FINE, row);
    float_lanes values = values_of(sums, rows, probe);
    unsigned passed =
        passing(job, query, probe, values, rows, job->form.l1) & shown_from(job, row, LANES);
    for (; passed && query < job->count; passed &= passed - 1) {
        int lane = __builtin_ctz(passed);
        float near = values[lane] > 0 ? values[lane] : 0, error = rows.errors[lane] + probe->error;
        near = job->form.l1 ? near : sqrtf(near);
        job->found(job->context, query, row + lane, near - error, near + error);
    }
}

LK_INLINE lanes sums_for(const lk_sweep_job *job, const lk_probe *probe, size_t row, int plane,
                         bool l1)
{
    size_t width = job->form.width;
    const uint32_t *words = lk_slab_words(job->slab, width, LK_COARSE, row);
    lanes sums[4] = {(lanes){} + probe->bias}, levels[4];
    for (size_t w = 0; w < width / 4; w += 4) {
        for (size_t n = 0; n < 4; n += 2, words += LK_LANES) {
            if (plane == LK_COARSE && row * width / 2 + AHEAD < LK_SLAB * width / 2)
                __builtin_prefetch((const char *)words + AHEAD);
            unpack(words, width, plane, levels + n);
        }
        for (size_t n = 0; n < 4; n++)
            sums[n] = meet(sums[n], levels[n], probe, w + n, l1);
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

/* The start of what is read in the slab that follows in memory, if one does. */
LK_INLINE void fetch_next_slab(const lk_sweep_job *job)
{
    size_t width = job->form.width;
    const lk_slab *next = (const void *)((const char *)job->slab + lk_slab_size(width));
    for (size_t at = 0; at < AHEAD + width * sizeof(float); at += 64)
        __builtin_prefetch((const char *)&next->step + at);
    for (size_t at = 0; at < AHEAD / 4; at += 64) {
        __builtin_prefetch((const char *)next->terms + at);
        __builtin_prefetch((const char *)next->errors + at);
    }
}

LK_INLINE void sweep_one(const lk_sweep_job *job, size_t query, bool l1)
{
    size_t width = job->form.width, hopeful[LK_SLAB / LANES], count = 0;
    const lk_probe *probe = lk_probe_at(job->probes, width, query);
    for (size_t row = 0; row < LK_SLAB; row += LANES) {
        unsigned shown = shown_from(job, row, LANES);
        if (!shown)
            continue;
        __builtin_prefetch(&job->slab->terms[LK_COARSE][row] + (size_t)16 * LK_LANES);
        __builtin_prefetch(&job->slab->errors[LK_COARSE][row] + (size_t)32 * LK_LANES);
        summary rows = summary_at(job->slab, LK_COARSE, row);
        float_lanes values = values_of(sums_for(job, probe, row, LK_COARSE, l1), rows, probe);
        if (!(passing(job, query, probe, values, rows, l1) & shown))
            continue;
        hopeful[count++] = row;
        __builtin_prefetch(&job->slab->terms[LK_FINE][row]);
        __builtin_prefetch(&job->slab->errors[LK_FINE][row]);
        for (size_t w = 0; w < width / 8; w++)
            __builtin_prefetch(lk_slab_words(job->slab, width, LK_FINE, row) + w * LK_LANES);
    }
    fetch_next_slab(job);
    for (size_t n = 0; n < count; n++)
        report(job, query, hopeful[n], sums_for(job, probe, hopeful[n], LK_FINE, l1));
}

LK_INLINE void meet_tile(const lk_sweep_job *job, size_t first, size_t row, const summary *rows,
                         bool l1)
{
    size_t width = job->form.width;
    const lanes *strip[2] = {job->scratch, (const lanes *)job->scratch + width / 4};
    const lk_probe *probes[TILE];
    lanes sums[TILE][2];
#pragma GCC unroll 8
    for (size_t q = 0; q < TILE; q++) {
        probes[q] = lk_probe_at(job->probes, width, first + q);
        sums[q][0] = sums[q][1] = (lanes){} + probes[q]->bias;
    }
    for (size_t w = 0; w < width / 4; w++)
#pragma GCC unroll 8
        for (size_t q = 0; q < TILE; q++) {
            sums[q][0] = meet(sums[q][0], strip[0][w], probes[q], w, l1);
            sums[q][1] = meet(sums[q][1], strip[1][w], probes[q], w, l1);
        }
    lanes kept[2 * TILE];
    unsigned hopeful = 0;
#pragma GCC unroll 16
    for (size_t n = 0; n < (size_t)2 * TILE; n++) {
        kept[n] = sums[n / 2][n % 2];
        float_lanes values = values_of(kept[n], rows[n % 2], probes[n / 2]);
        hopeful |= (passing(job, first + n / 2, probes[n / 2], values, rows[n % 2], l1) != 0) << n;
    }
    for (size_t n; hopeful; hopeful &= hopeful - 1) {
        n = (size_t)__builtin_ctz(hopeful);
        report(job, first + n / 2, row + n % 2 * LANES, kept[n]);
    }
}

LK_INLINE void sweep_many(const lk_sweep_job *job, bool l1)
{
    size_t width = job->form.width;
    for (size_t row = 0; row < LK_SLAB; row += (size_t)2 * LANES) {
        if (!shown_from(job, row, (size_t)2 * LANES))
            continue;
        summary rows[2];
        for (size_t half = 0; half < 2; half++) {
            const uint32_t *words = lk_slab_words(job->slab, width, LK_COARSE, row + half * LANES);
            lanes *levels = (lanes *)job->scratch + half * width / 4;
            for (size_t w = 0; w < width / 8; w++)
                unpack(words + w * LK_LANES, width, LK_FINE, levels + 2 * w);
            rows[half] = summary_at(job->slab, LK_FINE, row + half * LANES);
        }
        for (size_t first = 0; first < job->count; first += TILE)
            meet_tile(job, first, row, rows, l1);
    }
}

LK_INLINE void sweep(const lk_sweep_job *job, bool l1)
{
    if (job->count > FEW)
        sweep_many(job, l1);
    else
        for (size_t query = 0; query < job->count; query++)
            sweep_one(job, query, l1);
}

static void run(const lk_sweep_job *job)
{
    if (job->form.l1)
        sweep(job, true);
    else
        sweep(job, false);
}

LK_DEFINE_KERNELS(sweep) = {.run = run};
