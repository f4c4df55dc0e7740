#include "check.h"

#include "kernel/signs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDEST = 192,
    STAGES = 16,
    TRIALS = 12,
};

static float factors[STAGES * WIDEST], scratch[2 * WIDEST];
static float rows[LK_LANES][WIDEST], query[WIDEST], centre[WIDEST];

static double squared_gap(const float *x, const float *y, size_t width)
{
    double sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += pow((double)x[i] - y[i], 2);
    return sum;
}

/* A spike keeps its length, and is spread out. */
static void check_rotation(const lk_signs_kernels *k, size_t width)
{
    for (size_t i = 0; i < lk_rotation_stages(width) * width; i++)
        factors[i] = (float)(random_below(2) ? M_SQRT1_2 : -M_SQRT1_2);
    float ours[WIDEST] = {[5] = 1}, plain[WIDEST] = {[5] = 1}, zeros[WIDEST] = {};
    k->rotate(ours, factors, width, scratch);
    lk_signs_for(0)->rotate(plain, factors, width, scratch);
    expect(fabs(squared_gap(ours, zeros, width) - 1) < 1e-5);
    for (size_t i = 0; i < width; i++)
        expect(ours[i] == plain[i] && fabsf(ours[i]) < 5 / sqrtf((float)width));
}

/* The squared distances from the query to the rows, by signs and by nibbles. */
static void estimate(const lk_signs_kernels *k, size_t width, float out[2][LK_LANES])
{
    lk_nibbles *code = malloc(lk_nibbles_size(width));
    lk_sign_panel *panel = malloc(lk_sign_panel_size(width));
    lk_sign_probe *probe = malloc(lk_sign_probe_size(width));
    k->aim(query, centre, width, scratch, probe);
    for (uint32_t r = 0; r < LK_LANES; r++) {
        k->encode(rows[r], centre, width, scratch, code);
        k->seat(code, width, r, panel, r);
        out[1][r] = probe->norm * probe->norm + k->estimate(query, code, width);
    }
    lk_pick picks[LK_LANES];
    expect(k->screen(probe, panel, 1, width, 0, INFINITY, panel, picks) == LK_LANES);
    for (size_t r = 0; r < LK_LANES; r++)
        out[0][picks[r].row] = picks[r].value;
    expect(k->screen(probe, panel, 1, width, 0, 0, panel, picks) == 0);
    free(probe);
    free(panel);
    free(code);
}

/* Close to normal, as rotated vectors are. */
static void draw(float *vector, size_t width)
{
    memcpy(vector, centre, sizeof centre);
    for (int n = 0; n < 6; n++) {
        random_floats(scratch, width, -1, 1);
        for (size_t i = 0; i < width; i++)
            vector[i] += scratch[i];
    }
}

/* The errors are of the size that the header states. */
static void check_estimates(const lk_signs_kernels *k, size_t width)
{
    double variance[2] = {};
    for (int trial = 0; trial < TRIALS; trial++) {
        random_floats(centre, width, -9, 9);
        draw(query, width);
        for (size_t r = 0; r < LK_LANES; r++)
            draw(rows[r], width);
        float ours[2][LK_LANES], plain[2][LK_LANES];
        estimate(k, width, ours);
        estimate(lk_signs_for(0), width, plain);
        for (size_t n = 0; n < (size_t)2 * LK_LANES; n++) {
            size_t level = n % 2, r = n / 2;
            double squares =
                squared_gap(query, centre, width) * squared_gap(rows[r], centre, width);
            double error = ours[level][r] - squared_gap(query, rows[r], width);
            variance[level] += error * error * (double)width / squares / (TRIALS * LK_LANES);
            expect(ours[level][r] == plain[level][r]);
        }
    }
    expect(fabs(sqrt(variance[0]) / LK_SIGN_ERROR - 1) < 0.2);
    expect(fabs(sqrt(variance[1]) / LK_NIBBLE_ERROR - 1) < 0.2);
}

void check_signs(int isa)
{
    for (size_t width = LK_SIGN_BLOCK; width <= WIDEST; width += LK_SIGN_BLOCK) {
        check_rotation(lk_signs_for(isa), width);
        check_estimates(lk_signs_for(isa), width);
    }
}
