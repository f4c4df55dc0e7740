/* The share of the pixels in each of 6x6x6 equal boxes of the sRGB cube. */
#include "feature/methods.h"
#include "feature/planes.h"
#include "metric/colour_space.h"

enum {
    /* Neighbours tend to share a bin, and with one tally each would wait for the one before. */
    TALLIES = 4
};

static size_t describe(lk_canvas *canvas, void *out)
{
    const uint8_t *rgb = lk_canvas_rgb(canvas);
    int tallies[TALLIES][LK_COLOUR_BINS] = {};
    for (int pixel = 0; pixel < LK_AREA; pixel += TALLIES)
        for (int t = 0; t < TALLIES; t++)
            tallies[t][lk_colour_bin(rgb + 3 * (pixel + t))]++;

    float *shares = out;
    for (int bin = 0; bin < LK_COLOUR_BINS; bin++) {
        int count = 0;
        for (int t = 0; t < TALLIES; t++)
            count += tallies[t][bin];
        shares[bin] = (float)count / LK_AREA;
    }
    return LK_COLOUR_BINS * sizeof *shares;
}

const lk_method lk_method_histogram = {
    .choice = {"histogram", "how much there is of each colour"},
    .version = 1,
    .kind = LK_KIND_IMAGE,
    .traits = LK_VECTOR | LK_NONNEGATIVE | LK_COLOUR_SHARES,
    .metric = "quadratic",
    .size = LK_COLOUR_BINS * sizeof(float),
    .describe = describe,
};
