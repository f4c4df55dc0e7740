/* A morphological closing wipes out whatever is dark and narrow, and so leaves the paper, with any
 * shadows on it. The ink is what was wiped out. A line drawing is an image that loses nearly all
 * its edges that way. Light strokes on dark paper are inverted first. */
#include "feature/ink.h"

enum {
    REACH_PART = 28,  /* a stroke is at most twice this part of the longer side wide */
    FAINTEST = 12,    /* ink, in levels below the paper's grain */
    PEAK_PART = 2000, /* of the pixels, the darkest, show what full ink is */
    STRAY_PART = 500, /* of the ink may lie outside the box, on each side */
    MARGIN_PART = 20,
};

static size_t size_of(const lk_image *image)
{
    return (size_t)3 * image->width * image->height;
}

static void invert(lk_image *image)
{
    uint8_t *pixels = image->pixels;
    for (size_t i = 0, size = size_of(image); i < size; i++)
        pixels[i] = 255 - pixels[i];
}

/* The first place at which the running total of `counts` is past `rank`. */
static int place_of(const size_t *counts, size_t rank)
{
    int place = 0;
    for (size_t seen = counts[0]; seen <= rank; seen += counts[place])
        place++;
    return place;
}

static bool is_on_dark_paper(const lk_image *image)
{
    size_t counts[3 * 255 + 1] = {}, area = size_of(image) / 3;
    for (const uint8_t *p = image->pixels; p < image->pixels + 3 * area; p += 3)
        counts[p[0] + p[1] + p[2]]++;
    return 2 * place_of(counts, area / 2) < place_of(counts, 0) + place_of(counts, area - 1);
}

/* Each byte becomes the largest of itself and those `step` before and after it. */
static void widen(uint8_t *restrict line, size_t length, size_t step, uint8_t *restrict old)
{
    memcpy(old, line, length);
    for (size_t i = step; i < length; i++)
        line[i] = MAX(line[i], old[i - step]);
    for (size_t i = step; i < length; i++)
        line[i - step] = MAX(line[i - step], old[i]);
}

static void dilate(lk_image *image, size_t reach)
{
    size_t size = size_of(image), stride = (size_t)3 * image->width;
    g_autofree uint8_t *old = g_malloc(size);
    for (size_t done = 0, step; done < reach; done += step) {
        step = MIN(done + 1, reach - done);
        widen(image->pixels, size, step * stride, old);
        for (size_t row = 0; row < size; row += stride)
            widen(image->pixels + row, stride, 3 * step, old);
    }
}

static lk_image *bare_paper(const lk_image *page)
{
    lk_image *paper = lk_image_copy(page);
    for (int pass = 0; pass < 2; pass++) {
        dilate(paper, MAX(page->width, page->height) / REACH_PART);
        invert(paper);
    }
    return paper;
}

static uint64_t edge_energy(const lk_image *image)
{
    const size_t stride = (size_t)3 * image->width, right = 6, below = 2 * stride;
    uint64_t energy = 0;
    for (size_t row = 0; row + below < size_of(image); row += stride) {
        const uint8_t *p = image->pixels + row;
        int32_t sum = 0;
        for (size_t i = 0; i + right < stride; i++) {
            int16_t dx = (int16_t)(p[i + right] - p[i]), dy = (int16_t)(p[i + below] - p[i]);
            sum += dx * dx + dy * dy;
        }
        energy += sum;
    }
    return energy;
}

/* How much ink each pixel has, from 0 for grain to 255 for half the darkest. NULL if none has. */
static uint8_t *find_ink(const lk_image *page, const lk_image *paper)
{
    size_t area = size_of(page) / 3, counts[256] = {};
    g_autofree uint8_t *ink = g_malloc(area);
    for (size_t i = 0; i < area; i++) {
        const uint8_t *a = paper->pixels + 3 * i, *b = page->pixels + 3 * i;
        int red = a[0] - b[0], green = a[1] - b[1], blue = a[2] - b[2];
        ink[i] = MAX(red, MAX(green, blue));
        counts[ink[i]]++;
    }
    int grain = place_of(counts, area / 2);
    int span = place_of(counts, area - 1 - area / PEAK_PART) - grain;
    if (span < FAINTEST)
        return nullptr;
    uint8_t levels[256];
    for (int level = 0; level < 256; level++)
        levels[level] = CLAMP((4 * (level - grain) - span) * 255 / span, 0, 255);
    for (size_t i = 0; i < area; i++)
        ink[i] = levels[ink[i]];
    return g_steal_pointer(&ink);
}

/* Broad strokes may as well be a brush's, so the broader they are, the barer the paper must be. */
static bool is_only_lines(const lk_image *page, const lk_image *paper, const uint8_t *ink)
{
    size_t area = size_of(page) / 3, width = page->width, amount = 0, rim = 1;
    for (size_t i = 0; i + width < area; i++) {
        amount += ink[i];
        rim += abs(ink[i] - ink[i + 1]) + abs(ink[i] - ink[i + width]);
    }
    double breadth = 200.0 * (double)amount / (double)rim / MAX(page->width, page->height); /* % */
    double loss = (double)edge_energy(page) / (double)(edge_energy(paper) + 1);
    return amount / 255 < area / 3 && loss > 6 * MAX(breadth * breadth, 1);
}

lk_image *lk_lift_ink(const lk_image *image, bool *only_lines)
{
    g_autoptr(lk_image) page = lk_image_copy(image);
    if (is_on_dark_paper(page))
        invert(page);
    g_autoptr(lk_image) paper = bare_paper(page);
    g_autofree uint8_t *ink = find_ink(page, paper);
    *only_lines = ink && is_only_lines(page, paper, ink);
    if (!ink)
        return nullptr;
    for (size_t i = 0; i < size_of(page) / 3; i++)
        memset(page->pixels + 3 * i, 255 - ink[i], 3);
    return g_steal_pointer(&page);
}

static uint8_t level_at(const lk_image *ink, int x, int y)
{
    bool inside = x >= 0 && x < ink->width && y >= 0 && y < ink->height;
    return inside ? ink->pixels[(size_t)3 * (y * ink->width + x)] : 255;
}

lk_image *lk_crop_to_ink(const lk_image *ink)
{
    g_autofree size_t *columns = g_new0(size_t, ink->width), *rows = g_new0(size_t, ink->height);
    size_t total = 0;
    for (int y = 0; y < ink->height; total += rows[y++])
        for (int x = 0; x < ink->width; x++) {
            columns[x] += 255 - level_at(ink, x, y);
            rows[y] += 255 - level_at(ink, x, y);
        }
    size_t first = total / STRAY_PART, last = total - 1 - first;
    int left = place_of(columns, first), wide = place_of(columns, last) - left + 1;
    int top = place_of(rows, first), high = place_of(rows, last) - top + 1;
    int beside = wide / MARGIN_PART + 2, above = high / MARGIN_PART + 2;

    lk_image *crop = lk_image_new(wide + 2 * beside, high + 2 * above);
    uint8_t *out = crop->pixels;
    for (int y = top - above; y < top + high + above; y++)
        for (int x = left - beside; x < left + wide + beside; x++, out += 3)
            memset(out, level_at(ink, x, y), 3);
    return crop;
}
