/* sRGB is made linear and taken to XYZ, here relative to its white. With f(t) = ∛t above (6/29)³,
 * and the tangent line below,
 *
 *   L* = 116 f(Y) - 16     a* = 500 (f(X) - f(Y))     b* = 200 (f(Y) - f(Z))
 *   u* = 13 L* (u' - u'w)  v* = 13 L* (v' - v'w)      (u', v') = (4X, 9Y) / (X + 15Y + 3Z)
 *
 * where u' and v' take X, Y and Z in absolute terms, and w marks those of white. */
#include "kernel/colour.h"

#include "kernel/elementary.h"

enum {
    LEVELS = 256
};

constexpr float white_x = 0.95047F;
constexpr float white_z = 1.08883F;

typedef struct {
    float x, y, z;
} xyz;

/* The power 2.4 is a square times the fifth root of that square. */
static inline float linear_light(float value)
{
    float base = (value + 0.055F) / 1.055F, square = base * base, root = sqrtf(base);
    for (int step = 0; step < 5; step++)
        root = (4 * root + square / (root * root * (root * root))) / 5;
    return value <= 0.04045F ? value / 12.92F : square * root;
}

static void split_linear(const uint8_t *restrict rgb, size_t count, float *restrict planes)
{
    float light[LEVELS];
    for (int level = 0; level < LEVELS; level++)
        light[level] = linear_light((float)level / (LEVELS - 1));
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; c < 3; c++)
            planes[c * count + i] = light[rgb[3 * i + c]];
}

/* Each row of the matrix sums to 1, and is written so that greys come out exactly neutral. */
static inline xyz relative_xyz(float r, float g, float b)
{
    return (xyz){g + 0.433950F * (r - g) + 0.189840F * (b - g),
                 g + 0.212673F * (r - g) + 0.072175F * (b - g),
                 g + 0.017757F * (r - g) + 0.872775F * (b - g)};
}

/* 116 f(t) - 16 */
static inline float lightness(float t)
{
    float curved = 116 * lk_cube_root(t) - 16;
    return t > 216.0F / 24389 ? curved : t * (24389.0F / 27);
}

static void luv(const uint8_t *rgb, size_t count, float *planes)
{
    const float white_sum = white_x + 15 + 3 * white_z;
    float *restrict l = planes, *restrict u = l + count, *restrict v = u + count;
    split_linear(rgb, count, planes);
    for (size_t i = 0; i < count; i++) {
        xyz c = relative_xyz(l[i], u[i], v[i]);
        float mean = c.y + (white_x * (c.x - c.y) + 3 * white_z * (c.z - c.y)) * (1 / white_sum);
        l[i] = lightness(c.y);
        float scale = 13 / white_sum * l[i] / lk_larger(mean, FLT_EPSILON);
        u[i] = scale * (4 * white_x) * (c.x - mean);
        v[i] = scale * 9 * (c.y - mean);
    }
}

static void lab(const uint8_t *rgb, size_t count, float *planes)
{
    float *restrict l = planes, *restrict a = l + count, *restrict b = a + count;
    split_linear(rgb, count, planes);
    for (size_t i = 0; i < count; i++) {
        xyz c = relative_xyz(l[i], a[i], b[i]);
        l[i] = lightness(c.y);
        a[i] = 500.0F / 116 * (lightness(c.x) - l[i]);
        b[i] = 200.0F / 116 * (l[i] - lightness(c.z));
    }
}

static void toned(const uint8_t *rgb, size_t count, float *planes)
{
    float *restrict a = planes + count, *restrict b = a + count;
    lab(rgb, count, planes);
    for (size_t i = 0; i < count; i++) {
        float scale = 3.6F / sqrtf(1 + 0.1F * sqrtf(a[i] * a[i] + b[i] * b[i]));
        a[i] *= scale;
        b[i] *= scale;
    }
}

LK_DEFINE_KERNELS(colour) = {.luv = luv, .lab = lab, .toned = toned};
