/* The families grid and sweep, which make sense only together. */
#include "check.h"

#include "kernel/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 75,
    WIDEST = 144,
    QUERIES = 11,
    HIDDEN_ROW = 40,
};

static float rows[ROWS * WIDEST], queries[QUERIES * WIDEST];

typedef struct {
    float least[QUERIES][ROWS], most[QUERIES][ROWS]; /* NaN unless found */
} findings;

static void found(void *context, size_t query, size_t row, float least, float most)
{
    findings *f = context;
    expect(query < QUERIES && row < ROWS && isnan(f->least[query][row]));
    f->least[query][row] = least;
    f->most[query][row] = most;
}

static double distance(lk_slab_form form, size_t query, size_t row)
{
    double sum = 0;
    for (size_t i = 0; i < form.width; i++) {
        double gap = (double)queries[query * form.width + i] - rows[row * form.width + i];
        sum += form.l1 ? fabs(gap) : gap * gap;
    }
    return form.l1 ? sum : sqrt(sum);
}

/* Among them are a wild row, a query far outside the grid, and one that is a row. */
static void make_vectors(size_t width, float scale, float offset)
{
    random_floats(rows, ROWS * width, offset - scale, offset + scale);
    random_floats(queries, QUERIES * width, offset - scale, offset + scale);
    rows[7 * width + 1] += 1e3F * scale;
    queries[width + 2] -= 30 * scale;
    memcpy(queries + 2 * width, rows, width * sizeof *rows);
}

static void sweep(int isa, lk_slab_form form, size_t count, const _Atomic float *ceilings,
                  findings *out)
{
    lk_slab *slab = calloc(1, lk_slab_size(form.width));
    lk_probe *probes = calloc((size_t)2 * LK_SWEEP_TILE, sizeof *probes + form.width);
    float scratch[LK_LANES * WIDEST];
    lk_grid_for(isa)->encode(rows, ROWS, form, scratch, slab);
    for (size_t q = 0; q < count; q++)
        lk_grid_for(isa)->aim(queries + q * form.width, slab, form,
                              lk_probe_at(probes, form.width, q));
    lk_sweep_job job = {form, slab, {}, probes, count, ceilings, scratch, found, out};
    for (size_t r = 0; r < ROWS; r++)
        job.shown[r / 32] |= (uint32_t)(r != HIDDEN_ROW) << r % 32;
    memset(out, 0xFF, sizeof *out);
    lk_sweep_for(isa)->run(&job);
    free(probes);
    free(slab);
}

/* Returns how many pairs were found. */
static size_t check_bounds(int isa, lk_slab_form form, size_t count)
{
    static findings ours, plain;
    _Atomic float ceilings[2 * LK_SWEEP_TILE] = {};
    for (size_t q = 0; q < count; q++)
        ceilings[q] = (float)distance(form, q, q + 10);
    sweep(isa, form, count, ceilings, &ours);
    sweep(0, form, count, ceilings, &plain);
    size_t pairs = 0;
    for (size_t q = 0; q < count; q++)
        for (size_t r = 0; r < ROWS; r++) {
            double truth = distance(form, q, r);
            if (isnan(ours.least[q][r])) {
                expect(r == HIDDEN_ROW || truth > ceilings[q]);
                continue;
            }
            pairs++;
            expect(r != HIDDEN_ROW && ours.least[q][r] <= truth && truth <= ours.most[q][r]);
            expect(isnan(plain.least[q][r]) || ours.least[q][r] == plain.least[q][r]);
        }
    return pairs;
}

void check_sweep(int isa)
{
    static const float scales[] = {1, 1e-30F, 1e-19F, 1e11F, 0};
    for (size_t n = 0; n < 4 * sizeof scales / sizeof *scales; n++) {
        lk_slab_form form = {n & 1 ? WIDEST : LK_LANES, n & 2};
        float scale = scales[n / 4];
        make_vectors(form.width, scale, n % 3 ? 0 : 1e3F * scale);
        check_bounds(isa, form, 1);
        size_t pairs = check_bounds(isa, form, QUERIES);
        expect(scale < 1 || pairs < QUERIES * ROWS * 9 / 10);
    }
}
