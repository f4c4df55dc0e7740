#include "media/waveform.h"

#include <float.h>
#include <math.h>

enum {
    WIDTH = LK_WORKING_SIDE,
    HEIGHT = WIDTH * 2 / 3,
    MARGIN = HEIGHT / 6,
    BAR = 4, /* pixels from one to the next; the last is a gap */
    BARS = WIDTH / BAR,
};

static const uint8_t ground[3] = {34, 39, 48}, ink[3] = {126, 178, 235};

void lk_waveform_add(lk_waveform *w, float energy)
{
    const size_t room = G_N_ELEMENTS(w->energies);
    if (w->steps >> w->scale == room) {
        for (size_t n = 0; n < room; n++)
            w->energies[n] = n < room / 2 ? w->energies[2 * n] + w->energies[2 * n + 1] : 0;
        w->scale++;
    }
    w->energies[w->steps++ >> w->scale] += energy;
}

static float loudness_of(const lk_waveform *w, size_t bar)
{
    size_t used = MAX(w->steps >> w->scale, 1), first = bar * used / BARS;
    size_t end = MAX((bar + 1) * used / BARS, first + 1);
    float sum = 0;
    for (size_t n = first; n < end; n++)
        sum += w->energies[n];
    return sqrtf(sum / (float)(end - first));
}

lk_image *lk_waveform_draw(const lk_waveform *waveform)
{
    float levels[BARS], peak = FLT_MIN;
    for (size_t bar = 0; bar < BARS; bar++)
        peak = fmaxf(peak, levels[bar] = loudness_of(waveform, bar));
    lk_image *image = lk_image_new(WIDTH, HEIGHT);
    uint8_t *pixel = image->pixels;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++, pixel += 3) {
            int reach = 1 + (int)(levels[x / BAR] / peak * (HEIGHT - 2 * MARGIN));
            bool inked = x % BAR < BAR - 1 && abs(2 * y + 1 - HEIGHT) <= reach;
            memcpy(pixel, inked ? ink : ground, 3);
        }
    return image;
}
