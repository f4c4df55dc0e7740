/* Gabor texture: for 4 scales and 6 orientations, the mean and the standard deviation of the
 * magnitude of lightness filtered by
 *
 *   g(x, y) = exp(-(x² + y²) / 2σ²) exp(2πi f (x cos θ + y sin θ))
 *
 * The envelope is round, so g is a wave in x times a wave in y, and the four real products of
 * their even and odd parts give the responses at both θ and 180° - θ. The same filters run on each
 * octave of a pyramid, which halves f from one scale to the next.
 *
 * Magnitudes are halved with f too, or the coarse scales would drown the fine. We keep square
 * roots, so that a few harsh textures do not either. */
#include "feature/gabor.h"

#include "feature/methods.h"
#include "kernel/plane.h"
#include "kernel/texture.h"

#include <math.h>

enum {
    ORIENTATIONS = LK_GABOR_ORIENTATIONS
};

constexpr double frequency = 0.4;
constexpr double sigma = 1.6; /* in cycles a pixel, and pixels */

typedef struct {
    float part[2][LK_TAPS]; /* even, then odd */
} wave;

/* `share` is the part of the frequency that lies along this axis. The faster of a filter's two
 * waves is made to sum to zero, so that a flat image gives no response. */
static wave make_wave(double share)
{
    double envelope[LK_TAPS], phase[LK_TAPS], total = 0, level = 0;
    for (int t = 0; t < LK_TAPS; t++) {
        double x = t - LK_REACH;
        envelope[t] = exp(-x * x / (2 * sigma * sigma));
        phase[t] = 2 * G_PI * frequency * share * x;
        total += envelope[t];
        level += envelope[t] * cos(phase[t]);
    }
    double offset = share > M_SQRT1_2 ? level / total : 0;
    wave made;
    for (int t = 0; t < LK_TAPS; t++) {
        made.part[0][t] = (float)(envelope[t] / total * (cos(phase[t]) - offset));
        made.part[1][t] = (float)(envelope[t] / total * sin(phase[t]));
    }
    return made;
}

static lk_energy measure(const float *magnitude, size_t side)
{
    float scale = (float)side / LK_SIDE;
    lk_moments moments;
    lk_plane()->moments(magnitude, side, 1, &moments);
    return (lk_energy){sqrtf(scale * moments.mean), sqrtf(scale * moments.deviation)};
}

/* Fills in one orientation up to 90°, and its mirror image, at every scale. */
static void describe_pair(lk_canvas *canvas, int orientation, lk_gabor energies)
{
    double angle = G_PI * orientation / ORIENTATIONS;
    wave across = make_wave(cos(angle)), down = make_wave(sin(angle));
    float *responses = lk_canvas_scratch(canvas, sizeof(float[4][LK_AREA]));
    for (int octave = 0; octave < LK_OCTAVES; octave++) {
        const float *plane = lk_canvas_octave(canvas, octave);
        size_t side = LK_SIDE >> octave, area = side * side;
        for (size_t n = 0; n < 4; n++)
            lk_plane()->filter(plane, side, across.part[n / 2], down.part[n % 2],
                               responses + n * area);
        lk_texture()->magnitudes(responses, area);
        energies[octave][orientation] = measure(responses, side);
        if (orientation % (ORIENTATIONS / 2))
            energies[octave][ORIENTATIONS - orientation] = measure(responses + area, side);
    }
}

static size_t describe(lk_canvas *canvas, void *out)
{
    for (int orientation = 0; orientation <= ORIENTATIONS / 2; orientation++)
        describe_pair(canvas, orientation, out);
    return sizeof(lk_gabor);
}

const lk_method lk_method_gabor = {
    .choice = {"gabor", "texture: how coarse it is, and which way it runs"},
    .version = 1,
    .kind = LK_KIND_IMAGE,
    .traits = LK_VECTOR | LK_NONNEGATIVE,
    .metric = "l2",
    .size = sizeof(lk_gabor),
    .describe = describe,
};
