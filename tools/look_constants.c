/* Prints src/feature/look_constants.c for the photographs named. Run it through tools/calibrate.
 *
 * Each photograph gives ten samples: itself and four corners, and their mirror images. A block's
 * centre is its mean. Its axes are the leading eigenvectors of its covariance, each scaled so that
 * damping leaves it the variance of the first eigenvector that is not damped. */
#include "feature/look.h"
#include "media/reader.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = sizeof(lk_look_parts) / sizeof(float),
    POWER_STEPS = 500,
    PER_LINE = 8,
};

/* In quarters of the photograph. */
typedef struct {
    int left, top, side;
} window;

static lk_image *crop(const lk_image *image, window view, bool mirrored)
{
    lk_image *part = lk_image_new(image->width * view.side / 4, image->height * view.side / 4);
    int left = image->width * view.left / 4, top = image->height * view.top / 4;
    for (int y = 0; y < part->height; y++)
        for (int x = 0; x < part->width; x++) {
            int from = (top + y) * image->width + left + (mirrored ? part->width - 1 - x : x);
            memcpy(part->pixels + 3 * (y * part->width + x), image->pixels + 3 * from, 3);
        }
    return part;
}

static void add_samples(GArray *samples, const lk_image *image)
{
    static const window views[] = {{0, 0, 4}, {0, 0, 3}, {1, 0, 3}, {0, 1, 3}, {1, 1, 3}};
    g_autoptr(lk_canvas) canvas = lk_canvas_new();
    for (size_t n = 0; n < 2 * G_N_ELEMENTS(views); n++) {
        g_autoptr(lk_image) part = crop(image, views[n / 2], n % 2);
        lk_look_parts parts;
        lk_canvas_set(canvas, part);
        lk_measure_look(canvas, &parts);
        g_array_append_val(samples, parts);
    }
}

/* One block of every sample. */
typedef struct {
    float *first;
    size_t rows, count;
} block_rows;

static float *row_at(block_rows block, size_t n)
{
    return block.first + n * WIDTH;
}

static double project(const float *row, const double *axis, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += row[i] * axis[i];
    return sum;
}

static void remove_mean(block_rows block, double *mean)
{
    for (size_t i = 0; i < block.count; i++) {
        mean[i] = 0;
        for (size_t n = 0; n < block.rows; n++)
            mean[i] += row_at(block, n)[i] / (double)block.rows;
        for (size_t n = 0; n < block.rows; n++)
            row_at(block, n)[i] -= (float)mean[i];
    }
}

/* Finds the principal axis by power iteration, takes it out of the rows, and returns its variance.
 */
static double remove_axis(block_rows block, double *axis)
{
    double variance = 0;
    for (size_t i = 0; i < block.count; i++)
        axis[i] = block.first[i];
    for (int step = 0; step < POWER_STEPS; step++) {
        double next[WIDTH] = {};
        for (size_t n = 0; n < block.rows; n++) {
            double along = project(row_at(block, n), axis, block.count) / block.rows;
            for (size_t i = 0; i < block.count; i++)
                next[i] += along * row_at(block, n)[i];
        }
        variance = 0;
        for (size_t i = 0; i < block.count; i++)
            variance = hypot(variance, next[i]);
        for (size_t i = 0; i < block.count; i++)
            axis[i] = next[i] / variance;
    }
    for (size_t n = 0; n < block.rows; n++) {
        double along = project(row_at(block, n), axis, block.count);
        for (size_t i = 0; i < block.count; i++)
            row_at(block, n)[i] -= (float)(along * axis[i]);
    }
    return variance;
}

static void print_values(const double *values, size_t count, double scale)
{
    for (size_t i = 0; i < count; i++)
        printf("%s%9.4fF,", i % PER_LINE ? "" : "\n    ", values[i] * scale);
}

static void print_block(const lk_look_block *block, GArray *samples)
{
    block_rows rows = {(float *)samples->data + block->first, samples->len, block->count};
    double centre[WIDTH];
    remove_mean(rows, centre);
    printf("\n    /* %s */", block->name);
    print_values(centre, block->count, 1);

    g_autofree double *axes = g_new(double, (block->axes + 1) * WIDTH);
    g_autofree double *variances = g_new0(double, block->axes + 1);
    for (size_t n = 0; n <= block->axes; n++)
        variances[n] = remove_axis(rows, axes + n * WIDTH);
    for (size_t n = 0; n < block->axes; n++) {
        double kept = sqrt(variances[block->axes] / variances[n]);
        print_values(axes + n * WIDTH, block->count, sqrt(1 - kept));
    }
}

int main(int argc, char **argv)
{
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(lk_look_parts));
    g_autoptr(lk_reader) reader = lk_reader_new();
    for (int n = 1; n < argc; n++) {
        lk_error error;
        lk_content content;
        lk_picture picture;
        if (!lk_reader_load(reader, argv[n], &content, &error) ||
            !lk_reader_decode(reader, &picture, &error)) {
            fprintf(stderr, "%s: %s\n", argv[n], error.message);
            return EXIT_FAILURE;
        }
        add_samples(samples, picture.image);
    }
    if (samples->len == 0) {
        fputs("usage: look_constants PHOTO...\n", stderr);
        return EXIT_FAILURE;
    }
    printf("/* Made by tools/calibrate from %d photographs. */\n"
           "#include \"feature/look.h\"\n\n/* clang-format off */\n"
           "const float lk_look_constants[] = {",
           argc - 1);
    for (size_t n = 0; n < LK_LOOK_BLOCKS; n++)
        print_block(&lk_look_blocks[n], samples);
    puts("\n};\n/* clang-format on */");
    return EXIT_SUCCESS;
}
