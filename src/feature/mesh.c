/* The shape of a surface, by statistics that no move, turn, mirror or change of size alters.
 *
 * - D1, D2 and A3 (Osada et al., 2002): histograms of a point's distance from the centre, of the
 *   distance between two points, and of the angle at one of three.
 * - Pairs (after Wahl et al., 2003): a joint histogram of two points' distance, of how squarely the
 *   first faces the second, and of how parallel they are. It sees thickness and flatness. Cosines
 *   are taken without their sign, so the winding of faces does not matter.
 * - Harmonics (Kazhdan et al., 2003): in each of several shells about the centre, the norm of each
 *   degree l of the points' spherical harmonics, sqrt(sum over m of |sum over points of Y_lm|^2).
 *
 * Each part is weighted so that pairs count about as much under L1 as the rest together. */
#include "feature/canvas.h"
#include "feature/methods.h"
#include "media/surface.h"

#include <complex.h>

enum {
    PARTNERS = 16, /* of each point */
    PAIRS = LK_SURFACE_POINTS * PARTNERS,
    SHELLS = 6,
    DEGREES = 8,
};

constexpr double SHELL_STEP = 0.4;
constexpr double PAIR_WEIGHT = 2;
constexpr double HARMONIC_WEIGHT = 0.25;

typedef struct {
    float d1[16], d2[32], a3[16];
    float pairs[8][4][5];
    float harmonics[SHELLS][DEGREES];
} descriptor;

/* The element of `array` for a value from 0 to 1. Larger values fall in the last. */
#define BIN(array, value) \
    (array)[(size_t)fmin(fmax(value, 0) * G_N_ELEMENTS(array), G_N_ELEMENTS(array) - 1)]

static void count_pairs(const lk_surface *surface, int n, descriptor *shape)
{
    lk_vec3 place = surface->points[n].place, normal = surface->points[n].normal;
    lk_vec3 last = lk_vec3_unit(
        lk_vec3_less(surface->points[(n + PARTNERS + 1) % LK_SURFACE_POINTS].place, place));
    for (int step = 1; step <= PARTNERS; step++) {
        int other = (n + step) % LK_SURFACE_POINTS;
        lk_vec3 line = lk_vec3_less(surface->points[other].place, place), way = lk_vec3_unit(line);
        double distance = lk_vec3_length(line), facing = fabs(lk_vec3_dot(normal, way));
        double parallel = fabs(lk_vec3_dot(normal, surface->points[other].normal));
        BIN(shape->d2, distance / 4) += 1.0F / PAIRS;
        BIN(shape->a3, (1 + lk_vec3_dot(way, last)) / 2) += 1.0F / PAIRS;
        BIN(BIN(BIN(shape->pairs, sqrt(distance) / 1.8), facing), parallel) +=
            (float)PAIR_WEIGHT / PAIRS;
        last = way;
    }
}

/* Adds Schmidt's semi-normalised harmonics of a direction, whose squares sum to 1 in each degree.
 */
static void add_harmonics(lk_vec3 way, double weight, double complex sums[DEGREES][DEGREES])
{
    double complex sectoral = weight;
    for (int m = 0; m < DEGREES; m++) {
        double complex before = 0, now = sectoral;
        for (int l = m; l < DEGREES; l++) {
            sums[l][m] += now;
            double complex next = ((2 * l + 1) * way.z * now - sqrt(l * l - m * m) * before) /
                                  sqrt((l + 1) * (l + 1) - m * m);
            before = now;
            now = next;
        }
        sectoral *= (way.x + way.y * I) * (m ? sqrt((2.0 * m + 1) / (2 * m + 2)) : 1);
    }
}

/* A point is shared between the two shells nearest it. */
static void measure_shell(const lk_surface *surface, int shell, float norms[DEGREES])
{
    double complex sums[DEGREES][DEGREES] = {};
    for (int n = 0; n < LK_SURFACE_POINTS; n++) {
        lk_vec3 place = surface->points[n].place;
        double share = 1 - fabs(fmin(lk_vec3_length(place) / SHELL_STEP, SHELLS - 1) - shell);
        if (share > 0)
            add_harmonics(lk_vec3_unit(place), share / LK_SURFACE_POINTS, sums);
    }
    for (int l = 0; l < DEGREES; l++) {
        double energy = 0;
        for (int m = 0; m <= l; m++)
            energy += creal(sums[l][m] * conj(sums[l][m]));
        norms[l] = (float)(HARMONIC_WEIGHT * sqrt(energy));
    }
}

static size_t describe(lk_canvas *canvas, void *out)
{
    const lk_surface *surface = lk_canvas_body(canvas);
    descriptor *shape = out;
    *shape = (descriptor){};
    for (int n = 0; n < LK_SURFACE_POINTS; n++) {
        BIN(shape->d1, lk_vec3_length(surface->points[n].place) / 3) += 1.0F / LK_SURFACE_POINTS;
        count_pairs(surface, n, shape);
    }
    for (int shell = 0; shell < SHELLS; shell++)
        measure_shell(surface, shell, shape->harmonics[shell]);
    return sizeof *shape;
}

const lk_method lk_method_mesh = {
    .choice = {"mesh", "the shape of a 3D model, whatever its place, size and turn"},
    .version = 1,
    .kind = LK_KIND_MESH,
    .traits = LK_VECTOR | LK_NONNEGATIVE,
    .metric = "l1",
    .size = sizeof(descriptor),
    .describe = describe,
};
