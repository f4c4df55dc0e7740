#include "check.h"

#include "kernel/resample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint8_t *resize(int isa, lk_resampling job)
{
    void *scratch = malloc(lk_resample_for(isa)->scratch_size(&job));
    job.target = calloc(job.height, job.stride);
    lk_resample_for(isa)->resize(&job, scratch);
    free(scratch);
    return job.target;
}

static double weight(int source, double centre, double step, bool cubic)
{
    double t = fabs(source + 0.5 - centre) / fmax(step, 1);
    if (!cubic)
        return fmax(0, 1 - t);
    return t < 1 ? 1 - t * t * (2.5 - 1.5 * t) : t < 2 ? (1 - t) * (2 - t) * (2 - t) / 2 : 0;
}

/* One sample from the filter's definition. */
static double by_definition(const lk_resampling *job, int x, int y, int channel)
{
    double across = ((job->right > 0 ? job->right : job->source_width) - job->left) / job->width;
    double down = ((job->bottom > 0 ? job->bottom : job->source_height) - job->top) / job->height;
    double sum = 0, total = 0;
    for (int v = 0; v < job->source_height; v++) {
        double row = weight(v, job->top + (y + 0.5) * down, down, job->cubic);
        for (int u = 0; u < job->source_width && row != 0; u++) {
            double w = row * weight(u, job->left + (x + 0.5) * across, across, job->cubic);
            sum += w * job->source[v * job->source_stride + (size_t)u * job->channels + channel];
            total += w;
        }
    }
    return sum / total;
}

static int random_side(void)
{
    return 1 + (int)random_below(random_below(3) ? 150 : 20);
}

static lk_resampling random_job(bool same_size)
{
    lk_resampling job = {.channels = 1 + (int)random_below(5)};
    job.source_width = random_side();
    job.source_height = random_side();
    job.width = same_size ? job.source_width : random_side();
    job.height = same_size ? job.source_height : random_side();
    job.source_stride = (size_t)job.source_width * job.channels + random_below(9);
    job.stride = (size_t)job.width * job.channels + random_below(9);
    if (!same_size && random_below(2)) {
        job.right = job.source_width - random_below(8) / 8.0;
        job.bottom = job.source_height - random_below(8) / 8.0;
        job.left = job.right * random_below(3) / 7;
        job.top = job.bottom * random_below(3) / 7;
    }
    job.cubic = random_below(2);
    return job;
}

static void check_resize(int isa, bool same_size)
{
    lk_resampling job = random_job(same_size);
    uint8_t *source = malloc(job.source_height * job.source_stride);
    random_bytes(source, job.source_height * job.source_stride);
    /* A cubic overshoots, and must not be clipped between its passes. */
    for (size_t i = 0; job.cubic && i < job.source_height * job.source_stride; i++)
        source[i] = 64 + source[i] / 2;
    job.source = source;
    uint8_t *plain = resize(0, job), *variant = resize(isa, job);
    expect(memcmp(plain, variant, job.height * job.stride) == 0);
    for (int probe = 0; probe < 20; probe++) {
        int x = (int)random_below(job.width), y = (int)random_below(job.height);
        int channel = (int)random_below(job.channels);
        int got = variant[y * job.stride + (size_t)x * job.channels + channel];
        /* Each of the two passes rounds. */
        expect(fabs(got - by_definition(&job, x, y, channel)) < (same_size   ? 1e-9
                                                                 : job.cubic ? 1.2
                                                                             : 1.02));
    }
    free(source);
    free(plain);
    free(variant);
}

static void check_ycc(int isa)
{
    uint8_t planes[3][300], plain[900] = {}, variant[900] = {};
    size_t count = random_below(301);
    random_bytes(planes, sizeof planes);
    lk_resample_for(0)->ycc_to_rgb(planes[0], planes[1], planes[2], count, plain);
    lk_resample_for(isa)->ycc_to_rgb(planes[0], planes[1], planes[2], count, variant);
    expect(memcmp(plain, variant, sizeof plain) == 0);
    for (size_t i = 0; i < count; i++) {
        double y = planes[0][i];
        double red = y + 1.402 * (planes[2][i] - 128), blue = y + 1.772 * (planes[1][i] - 128);
        double rgb[] = {red, (y - 0.299 * red - 0.114 * blue) / 0.587, blue};
        for (int c = 0; c < 3; c++)
            expect(fabs(variant[3 * i + c] - fmin(fmax(rgb[c], 0), 255)) < 0.51);
    }
}

void check_resample(int isa)
{
    for (int round = 0; round < 60; round++) {
        check_resize(isa, round % 6 == 0);
        check_ycc(isa);
    }
}
