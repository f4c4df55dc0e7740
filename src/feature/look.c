/* The default method: how an image departs from a typical photograph, in seven blocks of colour,
 * layout and texture. Each block x becomes
 *
 *   x ← x - centre      x ← x - (x·a) a, for each axis a      x ← weight x / |x|
 *
 * and the whole is scaled to unit length. The second step damps the few directions in which
 * photographs vary most, such as how busy they are, which would otherwise be counted again in every
 * block. The centres and axes are constants, made by tools/calibrate. */
#include "feature/look.h"

#include "feature/methods.h"

#include <math.h>

#define FLOATS(bytes) ((bytes) / sizeof(float))

/* clang-format off */
#define BLOCK(part, axes, weight) \
    {#part, FLOATS(offsetof(lk_look_parts, part)), FLOATS(sizeof ((lk_look_parts *)0)->part), \
     axes, weight}

const lk_look_block lk_look_blocks[LK_LOOK_BLOCKS] = {
    BLOCK(palette.whole, 0, 1.0F),
    BLOCK(palette.middle, 0, 0.5F),
    BLOCK(palette.correlogram, 0, 0.5F),
    BLOCK(layout, 4, 0.7F),
    BLOCK(outlines, 4, 0.6F),
    BLOCK(patterns, 4, 0.7F),
    BLOCK(gabor, 4, 0.5F),
};
/* clang-format on */

static float dot(const float *a, const float *b, size_t count)
{
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void subtract(float *values, float times, const float *other, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] -= times * other[i];
}

static void set_length(float *values, size_t count, float length)
{
    float now = sqrtf(dot(values, values, count));
    for (size_t i = 0; now > 0 && i < count; i++)
        values[i] *= length / now;
}

static size_t describe(lk_canvas *canvas, void *out)
{
    lk_measure_look(canvas, out);
    const float *constants = lk_look_constants;
    for (size_t n = 0; n < LK_LOOK_BLOCKS; n++) {
        const lk_look_block *block = &lk_look_blocks[n];
        float *values = (float *)out + block->first;
        subtract(values, 1, constants, block->count);
        constants += block->count;
        for (size_t axis = 0; axis < block->axes; axis++, constants += block->count)
            subtract(values, dot(values, constants, block->count), constants, block->count);
        set_length(values, block->count, block->weight);
    }
    set_length(out, FLOATS(sizeof(lk_look_parts)), 1);
    return sizeof(lk_look_parts);
}

const lk_method lk_method_look = {
    .choice = {"look", "colour, layout and texture together"},
    .version = 1,
    .kind = LK_KIND_IMAGE,
    .traits = LK_VECTOR,
    .metric = "l2",
    .size = sizeof(lk_look_parts),
    .describe = describe,
};
