/* The segmentation, stretched back over the working image. */
#include "search/drawing.h"

#include "base/error.h"
#include "feature/segment.h"
#include "media/png_file.h"
#include "media/reader.h"

#include <math.h>

enum {
    REACH = 2 /* in cells */
};

/* The cells nearby vote, the nearest most, which turns staircases into lines. `x` and `y` count
 * cells from the centre of the first. */
static uint8_t region_at(const lk_segments *segments, float x, float y)
{
    float votes[LK_PILES] = {};
    for (int row = (int)floorf(y) + 1 - REACH; row < y + REACH; row++)
        for (int column = (int)floorf(x) + 1 - REACH; column < x + REACH; column++) {
            float weight = (REACH - fabsf(row - y)) * (REACH - fabsf(column - x));
            int region = segments->label[CLAMP(row, 0, LK_GRID - 1)][CLAMP(column, 0, LK_GRID - 1)];
            votes[region] += weight * weight * weight;
        }
    int winner = 0;
    for (int region = 1; region < segments->count; region++)
        winner = votes[region] > votes[winner] ? region : winner;
    return winner;
}

static uint8_t *label_pixels(const lk_segments *segments, int width, int height)
{
    uint8_t *labels = g_malloc0((size_t)width * height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            labels[y * width + x] = region_at(segments, (x + 0.5F) * LK_GRID / width - 0.5F,
                                              (y + 0.5F) * LK_GRID / height - 0.5F);
    return labels;
}

static void fill(const lk_image *image, const uint8_t *labels, uint8_t *out)
{
    int area = image->width * image->height, sums[LK_PILES][3] = {}, sizes[LK_PILES] = {};
    for (int i = 0; i < area; i++) {
        sizes[labels[i]]++;
        for (int c = 0; c < 3; c++)
            sums[labels[i]][c] += image->pixels[3 * i + c];
    }
    for (int i = 0; i < area; i++)
        for (int c = 0; c < 3; c++)
            out[3 * i + c] = (sums[labels[i]][c] + sizes[labels[i]] / 2) / sizes[labels[i]];
}

/* Black, or white where black would not show. */
static void outline(lk_image *drawing, const uint8_t *labels)
{
    int width = drawing->width, area = width * drawing->height;
    for (int i = 0; i < area; i++) {
        uint8_t *pixel = drawing->pixels + 3 * i;
        if (((i + 1) % width && labels[i] != labels[i + 1]) ||
            (i + width < area && labels[i] != labels[i + width]))
            memset(pixel, pixel[0] + pixel[1] + pixel[2] < 120 ? UINT8_MAX : 0, 3);
    }
}

lk_image *lk_regions_drawn(const lk_image *image, size_t *count)
{
    g_autoptr(lk_canvas) canvas = lk_canvas_new();
    lk_canvas_set(canvas, image);
    const lk_segments *segments = lk_canvas_segments(canvas);
    lk_image *drawing = lk_image_new(image->width, image->height);
    g_autofree uint8_t *labels = label_pixels(segments, drawing->width, drawing->height);
    fill(image, labels, drawing->pixels);
    outline(drawing, labels);
    if (count)
        *count = segments->count;
    return drawing;
}

static bool may_write(const char *png, const lk_content *image, lk_error *error)
{
    struct stat old;
    if (stat(png, &old) == 0 && old.st_dev == image->stat.st_dev &&
        old.st_ino == image->stat.st_ino)
        return lk_fail(error, LK_ERROR_USAGE, "%s is the image itself; draw to another file", png);
    g_autofree char *lower = g_ascii_strdown(png, -1);
    return !lk_named_like_image(png) || g_str_has_suffix(lower, ".png") ||
           lk_fail(error, LK_ERROR_USAGE, "cannot draw to %s: the name must end in .png", png);
}

bool lk_draw_regions(const char *image, const char *png, size_t *count, lk_error *error)
{
    g_autoptr(lk_reader) reader = lk_reader_new();
    lk_content content;
    lk_picture picture;
    if (!lk_reader_load(reader, image, &content, error) ||
        !lk_reader_decode(reader, &picture, error))
        return lk_fail_within(error, "cannot draw the regions of %s", image);
    if (!may_write(png, &content, error))
        return false;

    g_autoptr(lk_image) drawing = lk_regions_drawn(picture.image, count);
    return lk_png_write(drawing, png, error);
}
