/* The triangles are laid end to end by area and cut at equal steps, which gives each its share of
 * points to within one. Inside a triangle, points follow the additive recurrence of the plastic
 * number (Roberts's R2), which leaves no clumps. */
#include "media/surface.h"

#include <glib.h>

lk_vec3 lk_triangle_normal(const lk_triangle *triangle)
{
    lk_vec3 first = lk_corner(triangle, 0);
    return lk_vec3_cross(lk_vec3_less(lk_corner(triangle, 1), first),
                         lk_vec3_less(lk_corner(triangle, 2), first));
}

static double weight_of(const lk_triangle *triangle)
{
    return lk_vec3_length(lk_triangle_normal(triangle));
}

static lk_vec3 point_in(const lk_triangle *triangle, int n)
{
    double u = fmod(0.5 + n * 0.7548776662466927, 1), v = fmod(0.5 + n * 0.5698402909980532, 1);
    if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
    }
    return lk_vec3_add(lk_vec3_times(lk_corner(triangle, 0), 1 - u - v),
                       lk_vec3_add(lk_vec3_times(lk_corner(triangle, 1), u),
                                   lk_vec3_times(lk_corner(triangle, 2), v)));
}

static void normalise(lk_surface *surface)
{
    lk_vec3 sum = {};
    for (int n = 0; n < LK_SURFACE_POINTS; n++)
        sum = lk_vec3_add(sum, surface->points[n].place);
    lk_vec3 centre = lk_vec3_times(sum, 1.0 / LK_SURFACE_POINTS);
    double radius = 0;
    for (int n = 0; n < LK_SURFACE_POINTS; n++)
        radius += lk_vec3_length(lk_vec3_less(surface->points[n].place, centre));
    for (int n = 0; n < LK_SURFACE_POINTS; n++)
        surface->points[n].place = lk_vec3_times(lk_vec3_less(surface->points[n].place, centre),
                                                 LK_SURFACE_POINTS / radius);
}

void lk_sample_surface(const lk_triangle *triangles, size_t count, lk_surface *surface)
{
    double total = 0;
    for (size_t t = 0; t < count; t++)
        total += weight_of(&triangles[t]);

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const lk_triangle *triangle = triangles;
    double reached = weight_of(triangle);
    for (int n = 0; n < LK_SURFACE_POINTS; n++) {
        while (reached < (n + 0.5) / LK_SURFACE_POINTS * total && triangle < triangles + count - 1)
            reached += weight_of(++triangle);
        /* Fisher and Yates's shuffle, inside out. */
        int slot = g_rand_int_range(random, 0, n + 1);
        surface->points[n] = surface->points[slot];
        surface->points[slot].place = point_in(triangle, n);
        surface->points[slot].normal = lk_vec3_unit(lk_triangle_normal(triangle));
    }
    normalise(surface);
}
