/* The background is the border's median colour, if most of the border is close to that. The
 * foreground is every pixel that is not. With its pixels as complex numbers z about their centroid,
 * in the image's true proportions, and A its area,
 *
 *   c(p, q) = ∫ z^p z̄^q dA / A^(1 + (p + q) / 2)
 *
 * Hu's seven invariants are c11, |c20|², |c30|², |c21|², Re c30 c12³, Re c20 c12² and Im c30 c12³.
 * We keep their sizes, each under the root that undoes its degree, so that they are comparable. */
#include "feature/silhouette.h"

#include "feature/planes.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BORDER = 4 * (LK_SIDE - 1),
    PLAIN_BORDER = BORDER * 9 / 10,
    TOLERANCE = 24, /* in any one of R, G and B */
    LEAST_AREA = 16,
};

/* The n-th pixel of the border, its four sides taken in turn. */
static const uint8_t *border_pixel(const uint8_t *rgb, int n)
{
    int step = n / 4, last = LK_SIDE - 1;
    int at[] = {step, step * LK_SIDE + last, LK_AREA - 1 - step, (last - step) * LK_SIDE};
    return rgb + 3 * at[n % 4];
}

static uint8_t border_median(const uint8_t *channel)
{
    int counts[256] = {}, level = 0;
    for (int n = 0; n < BORDER; n++)
        counts[*border_pixel(channel, n)]++;
    for (int seen = counts[0]; seen < BORDER / 2;)
        seen += counts[++level];
    return (uint8_t)level;
}

static bool alike(const uint8_t *a, const uint8_t *b)
{
    return MAX(abs(a[0] - b[0]), MAX(abs(a[1] - b[1]), abs(a[2] - b[2]))) <= TOLERANCE;
}

static bool find_background(const uint8_t *rgb, uint8_t colour[3])
{
    for (int c = 0; c < 3; c++)
        colour[c] = border_median(rgb + c);
    int plain = 0;
    for (int n = 0; n < BORDER; n++)
        plain += alike(border_pixel(rgb, n), colour);
    return plain >= PLAIN_BORDER;
}

typedef struct {
    double complex c11, c20, c21, c30;
} complex_moments;

/* `points` are pixels, each `aspect` times as wide as it is tall. */
static complex_moments measure(const uint16_t *points, size_t count, double aspect)
{
    double left = 0, top = 0;
    for (size_t n = 0; n < count; n++) {
        div_t at = div(points[n], LK_SIDE);
        left += at.rem;
        top += at.quot;
    }
    double unit = 1 / sqrt(count * aspect);
    complex_moments sum = {};
    for (size_t n = 0; n < count; n++) {
        int column = points[n] % LK_SIDE, row = points[n] / LK_SIDE;
        double x = (column - left / count) * aspect * unit, y = (row - top / count) * unit;
        double complex z = x + y * I, square = z * z;
        sum.c11 += x * x + y * y;
        sum.c20 += square;
        sum.c21 += (x * x + y * y) * z;
        sum.c30 += square * z;
    }
    return (complex_moments){sum.c11 / count, sum.c20 / count, sum.c21 / count, sum.c30 / count};
}

/* Thin or scattered forms have moments without limit, which must not drown all else. */
static float bounded(double size)
{
    return (float)(size / (1 + size));
}

static void hu_invariants(complex_moments m, float out[LK_INVARIANTS])
{
    double complex c12 = conj(m.c21), third = m.c30 * c12 * c12 * c12;
    out[0] = bounded(creal(m.c11));
    out[1] = bounded(cabs(m.c20));
    out[2] = bounded(cabs(m.c30));
    out[3] = bounded(cabs(m.c21));
    out[4] = bounded(pow(fabs(creal(third)), 1.0 / 4));
    out[5] = bounded(cbrt(fabs(creal(m.c20 * c12 * c12))));
    out[6] = bounded(pow(fabs(cimag(third)), 1.0 / 4));
}

void lk_silhouette(lk_canvas *canvas, float invariants[LK_INVARIANTS])
{
    const uint8_t *rgb = lk_canvas_rgb(canvas);
    uint8_t background[3];
    memset(invariants, 0, sizeof(float[LK_INVARIANTS]));
    if (!find_background(rgb, background))
        return;
    uint16_t *points = lk_canvas_scratch(canvas, sizeof(uint16_t[LK_AREA]));
    size_t count = 0;
    for (int at = 0; at < LK_AREA; at++)
        if (!alike(rgb + 3 * at, background))
            points[count++] = (uint16_t)at;
    const lk_image *image = lk_canvas_image(canvas);
    if (count >= LEAST_AREA)
        hu_invariants(measure(points, count, (double)image->width / image->height), invariants);
}
