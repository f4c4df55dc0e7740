/* A separable triangle filter, widened by the ratio when shrinking. With s source samples to each
 * target sample, target i is centred at c = (i + 1/2) s, and source j weighs
 *
 *     max(0, 1 - |j + 1/2 - c| / max(s, 1)),
 *
 * scaled so that the weights inside the picture sum to one. The cubic filter is twice as wide.
 *
 * Mixing whole rows suits vector registers, and mixing neighbours along a row does not. So a strip
 * of target rows is mixed, transposed, mixed again and transposed back, all within the cache. */
#include "kernel/resample.h"

#include "kernel/elementary.h"

enum {
    WEIGHT_BITS = 22,
    STRIP = 64, /* target rows made at a time, and samples mixed at a time */
    TILE = 16,  /* the side of a square transposed in registers */
};

/* One axis. Target i mixes `taps` source samples from first[i] on. */
typedef struct {
    int source, target, taps;
    bool cubic;
    double start, step, radius;
    int32_t *first, *weights;
} filter;

static filter plan_filter(int source, double start, double end, int target, bool cubic)
{
    filter f = {.source = source, .target = target, .cubic = cubic, .start = start};
    f.step = ((end > 0 ? end : source) - start) / target;
    f.radius = fmax(f.step, 1) * (cubic ? 2 : 1);
    f.taps = f.step == 1 && start == 0 && !cubic ? 1 : (int)fmin(ceil(2 * f.radius), source);
    return f;
}

static filter plan_across(const lk_resampling *job)
{
    return plan_filter(job->source_width, job->left, job->right, job->width, job->cubic);
}

static filter plan_down(const lk_resampling *job)
{
    return plan_filter(job->source_height, job->top, job->bottom, job->height, job->cubic);
}

static size_t filter_size(const filter *f)
{
    return (size_t)f->target * (f->taps + 1) * sizeof(int32_t);
}

static double weigh(const filter *f, double offset)
{
    if (f->cubic)
        return lk_cubic(2 * offset / f->radius, -0.5);
    double height = f->radius - fabs(offset);
    return height > 0 ? height : 0;
}

/* Rounds the running sum, so that each target's weights add up exactly. */
static void fill_filter(filter *f, void *space)
{
    f->first = space;
    f->weights = f->first + f->target;
    for (int i = 0; i < f->target; i++) {
        double centre = f->start + (i + 0.5) * f->step - 0.5, total = 0, sum = 0;
        int first = centre < f->radius ? 0 : (int)(centre - f->radius) + 1;
        f->first[i] = first = first + f->taps > f->source ? f->source - f->taps : first;
        for (int tap = 0; tap < f->taps; tap++)
            total += weigh(f, first + tap - centre);
        double scale = (1 << WEIGHT_BITS) / total;
        for (int32_t tap = 0, given = 0; tap < f->taps; tap++) {
            sum += weigh(f, first + tap - centre);
            int32_t due = (int32_t)(sum * scale + 0.5);
            f->weights[(size_t)i * f->taps + tap] = due - given;
            given = due;
        }
    }
}

static inline uint8_t to_byte(int32_t fixed)
{
    int32_t value = fixed >> 16;
    return (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value);
}

static inline void mix_run(const uint8_t *restrict in, size_t stride, const int32_t *weights,
                           int taps, size_t length, uint8_t *restrict out)
{
    int32_t sums[STRIP];
    for (size_t x = 0; x < length; x++)
        sums[x] = (1 << (WEIGHT_BITS - 1)) + weights[0] * in[x];
    for (int tap = 1; tap < taps; tap++)
        for (size_t x = 0; x < length; x++)
            sums[x] += weights[tap] * in[tap * stride + x];
    for (size_t x = 0; x < length; x++)
        out[x] = to_byte(sums[x] >> (WEIGHT_BITS - 16));
}

/* Makes target row `i` from source rows of `length` bytes. */
static void mix_rows(const filter *f, int i, const uint8_t *rows, size_t stride, size_t length,
                     uint8_t *out)
{
    const uint8_t *in = rows + f->first[i] * stride;
    const int32_t *weights = f->weights + (size_t)i * f->taps;
    if (length < STRIP) {
        mix_run(in, stride, weights, f->taps, length, out);
        return;
    }
    for (size_t next = 0; next < length; next += STRIP) {
        size_t x = next + STRIP > length ? length - STRIP : next;
        mix_run(in + x, stride, weights, f->taps, STRIP, out + x);
    }
}

typedef uint8_t tile_row __attribute__((vector_size(TILE)));

/* Four perfect shuffles of the rows transpose a 16 by 16 square. */
static inline void transpose_tile(const uint8_t *in, size_t in_stride, uint8_t *out,
                                  size_t out_stride)
{
    tile_row rows[TILE], next[TILE];
    for (int y = 0; y < TILE; y++)
        memcpy(&rows[y], in + y * in_stride, TILE);
#pragma GCC unroll 4
    for (int round = 0; round < 4; round++) {
        for (int y = 0; y < TILE; y += 2) {
            tile_row a = rows[y / 2], b = rows[(y + TILE) / 2];
            next[y] = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22,
                                              7, 23);
            next[y + 1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13,
                                                  29, 14, 30, 15, 31);
        }
        for (int y = 0; y < TILE; y++)
            rows[y] = next[y];
    }
    for (int y = 0; y < TILE; y++)
        memcpy(out + y * out_stride, &rows[y], TILE);
}

static void transpose(const uint8_t *in, size_t in_stride, size_t width, size_t height,
                      uint8_t *out, size_t out_stride)
{
    if (width < TILE || height < TILE) {
        for (size_t y = 0; y < height; y++)
            for (size_t x = 0; x < width; x++)
                out[x * out_stride + y] = in[y * in_stride + x];
        return;
    }
    for (size_t top = 0; top < height; top += TILE)
        for (size_t left = 0; left < width; left += TILE) {
            size_t y = top + TILE > height ? height - TILE : top;
            size_t x = left + TILE > width ? width - TILE : left;
            transpose_tile(in + y * in_stride + x, in_stride, out + x * out_stride + y, out_stride);
        }
}

/* A strip is as long as the longer of a source row and a target row. */
static size_t strip_size(const lk_resampling *job)
{
    int width = job->source_width > job->width ? job->source_width : job->width;
    return (size_t)width * job->channels * STRIP;
}

static size_t scratch_size(const lk_resampling *job)
{
    filter across = plan_across(job), down = plan_down(job);
    return filter_size(&across) + filter_size(&down) + 2 * strip_size(job);
}

static void resize(const lk_resampling *job, void *scratch)
{
    filter across = plan_across(job), down = plan_down(job);
    fill_filter(&across, scratch);
    fill_filter(&down, (uint8_t *)scratch + filter_size(&across));
    uint8_t *mixed = (uint8_t *)scratch + filter_size(&across) + filter_size(&down);
    uint8_t *turned = mixed + strip_size(job);

    size_t channels = job->channels, length = job->source_width * channels;
    for (int top = 0; top < job->height; top += STRIP) {
        size_t rows = job->height - top < STRIP ? job->height - top : STRIP;
        size_t column = (rows + TILE - 1) / TILE * TILE, pixel = column * channels;
        for (size_t y = 0; y < rows; y++)
            mix_rows(&down, top + (int)y, job->source, job->source_stride, length,
                     mixed + y * length);
        memset(mixed + rows * length, 0, (column - rows) * length);
        transpose(mixed, length, length, column, turned, column);
        for (int x = 0; x < job->width; x++)
            mix_rows(&across, x, turned, pixel, pixel, mixed + x * pixel);
        transpose(mixed, column, rows, job->width * channels, job->target + top * job->stride,
                  job->stride);
    }
}

#define FIXED(x) ((int32_t)((x) * 65536 + 0.5))

static void ycc_to_rgb(const uint8_t *restrict y, const uint8_t *restrict cb,
                       const uint8_t *restrict cr, size_t count, uint8_t *restrict rgb)
{
    for (size_t i = 0; i < count; i++) {
        int32_t luma = y[i] * FIXED(1) + FIXED(0.5), blue = cb[i] - 128, red = cr[i] - 128;
        rgb[3 * i] = to_byte(luma + FIXED(1.402) * red);
        rgb[3 * i + 1] = to_byte(luma - FIXED(0.344136) * blue - FIXED(0.714136) * red);
        rgb[3 * i + 2] = to_byte(luma + FIXED(1.772) * blue);
    }
}

LK_DEFINE_KERNELS(resample) = {
    .scratch_size = scratch_size,
    .resize = resize,
    .ycc_to_rgb = ycc_to_rgb,
};
