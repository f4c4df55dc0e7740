/* Points and directions in space. */
#pragma once

#include <math.h>

typedef struct {
    double x, y, z;
} lk_vec3;

static inline lk_vec3 lk_vec3_add(lk_vec3 a, lk_vec3 b)
{
    return (lk_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline lk_vec3 lk_vec3_times(lk_vec3 a, double factor)
{
    return (lk_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline lk_vec3 lk_vec3_less(lk_vec3 a, lk_vec3 b)
{
    return lk_vec3_add(a, lk_vec3_times(b, -1));
}

static inline double lk_vec3_dot(lk_vec3 a, lk_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline lk_vec3 lk_vec3_cross(lk_vec3 a, lk_vec3 b)
{
    return (lk_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double lk_vec3_length(lk_vec3 a)
{
    return sqrt(lk_vec3_dot(a, a));
}

/* Zero stays zero. */
static inline lk_vec3 lk_vec3_unit(lk_vec3 a)
{
    double length = lk_vec3_length(a);
    return length > 0 ? lk_vec3_times(a, 1 / length) : a;
}
