/* What is kept of a 3D model for describing it, as the working image is of a photo: points spread
 * evenly over its surface, which no longer tell how that was cut into triangles. */
#pragma once

#include "base/vec3.h"

#include <stddef.h>

enum {
    LK_SURFACE_POINTS = 4096
};

/* In random order, centred on their mean, and 1 from it on average. */
typedef struct {
    struct {
        lk_vec3 place, normal;
    } points[LK_SURFACE_POINTS];
} lk_surface;

typedef struct {
    float corners[3][3];
} lk_triangle;

static inline lk_vec3 lk_corner(const lk_triangle *triangle, int n)
{
    return (lk_vec3){triangle->corners[n][0], triangle->corners[n][1], triangle->corners[n][2]};
}

/* At right angles to the triangle, and as long as twice its area. */
lk_vec3 lk_triangle_normal(const lk_triangle *triangle);

/* Every triangle must have a finite area above zero, and there must be one. */
void lk_sample_surface(const lk_triangle *triangles, size_t count, lk_surface *surface);
