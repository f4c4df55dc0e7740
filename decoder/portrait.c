/* An orthographic view through a depth buffer. Faces are flat and lit from both sides, because many
 * files wind them at random. */
#include "portrait.h"

#include <string.h>

enum {
    BACKGROUND = 240
};

static const double CLAY[LK_RGB] = {150, 182, 222}, FILL = 0.9;

typedef struct {
    lk_vec3 right, down, ahead;
    lk_vec3 origin; /* where the model's origin falls in the picture */
    double zoom;
} camera;

typedef struct {
    int side;
    uint8_t *pixels;
    float *depths;
} screen;

static lk_vec3 project(const camera *eye, lk_vec3 point)
{
    lk_vec3 seen = {lk_vec3_dot(point, eye->right), lk_vec3_dot(point, eye->down),
                    lk_vec3_dot(point, eye->ahead)};
    return lk_vec3_add(lk_vec3_times(seen, eye->zoom), eye->origin);
}

static camera aim(const lk_triangle *triangles, size_t count, bool z_is_up, int side)
{
    lk_vec3 up = z_is_up ? (lk_vec3){0, 0, 1} : (lk_vec3){0, 1, 0};
    camera eye = {.ahead = lk_vec3_unit(z_is_up ? (lk_vec3){-3, 5, -3} : (lk_vec3){-3, -3, -5}),
                  .zoom = 1};
    eye.right = lk_vec3_unit(lk_vec3_cross(eye.ahead, up));
    eye.down = lk_vec3_cross(eye.ahead, eye.right);

    lk_vec3 low = project(&eye, lk_corner(triangles, 0)), high = low;
    for (size_t n = 0; n < 3 * count; n++) {
        lk_vec3 p = project(&eye, lk_corner(&triangles[n / 3], (int)(n % 3)));
        low = (lk_vec3){MIN(low.x, p.x), MIN(low.y, p.y), MIN(low.z, p.z)};
        high = (lk_vec3){MAX(high.x, p.x), MAX(high.y, p.y), MAX(high.z, p.z)};
    }
    eye.zoom = FILL * side / MAX(high.x - low.x, high.y - low.y);
    eye.origin = lk_vec3_less((lk_vec3){side / 2.0, side / 2.0, 0},
                              lk_vec3_times(lk_vec3_add(low, high), eye.zoom / 2));
    return eye;
}

/* Twice the signed area of the triangle a, b, (x, y). */
static double area_to(lk_vec3 a, lk_vec3 b, double x, double y)
{
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

static int pixel_at(const screen *picture, double place)
{
    return (int)fmin(fmax(place, 0), picture->side - 1);
}

static void draw_triangle(screen *picture, lk_vec3 a, lk_vec3 b, lk_vec3 c)
{
    lk_vec3 normal = lk_vec3_cross(lk_vec3_less(b, a), lk_vec3_less(c, a));
    double light = fabs(lk_vec3_dot(lk_vec3_unit(normal), (lk_vec3){0.36, 0.48, 0.8}));
    uint8_t colour[LK_RGB];
    for (int channel = 0; channel < LK_RGB; channel++)
        colour[channel] = (uint8_t)(CLAY[channel] * (0.3 + 0.8 * light));

    int left = pixel_at(picture, ceil(MIN(MIN(a.x, b.x), c.x)));
    int right = pixel_at(picture, MAX(MAX(a.x, b.x), c.x));
    int top = pixel_at(picture, ceil(MIN(MIN(a.y, b.y), c.y)));
    int bottom = pixel_at(picture, MAX(MAX(a.y, b.y), c.y));
    double share = 1 / normal.z;
    for (int y = top; y <= bottom; y++) {
        for (int x = left; x <= right; x++) {
            double of_a = area_to(b, c, x, y) * share, of_b = area_to(c, a, x, y) * share;
            double of_c = area_to(a, b, x, y) * share;
            float depth = (float)(of_a * a.z + of_b * b.z + of_c * c.z);
            size_t at = (size_t)y * picture->side + x;
            if (of_a >= 0 && of_b >= 0 && of_c >= 0 && depth < picture->depths[at]) {
                picture->depths[at] = depth;
                memcpy(picture->pixels + at * LK_RGB, colour, LK_RGB);
            }
        }
    }
}

void draw_portrait(const lk_triangle *triangles, size_t count, bool z_is_up, int side,
                   lk_raster *raster)
{
    lk_size size = {side, side};
    raster->layout = (lk_layout){.original = size, .size = size, .colours = LK_RGB};
    raster->pixels = memset(g_malloc(lk_area(size) * LK_RGB), BACKGROUND, lk_area(size) * LK_RGB);
    g_autofree float *depths = g_new(float, lk_area(size));
    for (size_t n = 0; n < lk_area(size); n++)
        depths[n] = INFINITY;

    screen picture = {side, raster->pixels, depths};
    camera eye = aim(triangles, count, z_is_up, side);
    for (const lk_triangle *t = triangles; t < triangles + count; t++)
        draw_triangle(&picture, project(&eye, lk_corner(t, 0)), project(&eye, lk_corner(t, 1)),
                      project(&eye, lk_corner(t, 2)));
}
