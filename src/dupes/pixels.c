#include "dupes/pixels.h"

#include "base/lock.h"

#include <xxhash.h>

enum {
    MOST_PIXELS = 120 * 1000 * 1000,
    /* Grey levels by which a pixel of a copy may be off: from rounding to a palette, and from
     * heavy compression. */
    LOSSLESS_SLACK = 48,
    LOSSY_SLACK = 120,
    FEWEST_IN_A_STROKE = 3,
};

struct lk_pixel_lab {
    GMutex lock;
    GHashTable *digests; /* from lk_specimen to XXH128_hash_t */
};

lk_pixel_lab *lk_pixel_lab_new(void)
{
    lk_pixel_lab *lab = g_new(lk_pixel_lab, 1);
    g_mutex_init(&lab->lock);
    lab->digests = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    return lab;
}

void lk_pixel_lab_free(lk_pixel_lab *lab)
{
    g_hash_table_unref(lab->digests);
    g_mutex_clear(&lab->lock);
    g_free(lab);
}

/* From the first file that still has the content. The image is the reader's; NULL if there is none.
 */
static const lk_image *decode_whole(lk_reader *reader, const lk_specimen *s)
{
    if ((int64_t)s->width * s->height > MOST_PIXELS)
        return nullptr;
    for (const lk_holder *file = s->holders; file < s->holders + s->holder_count; file++) {
        lk_content content;
        lk_picture picture;
        if (!lk_reader_load(reader, file->name, &content, nullptr) ||
            memcmp(content.hash.bytes, s->hash, sizeof s->hash) != 0)
            continue;
        bool whole = lk_reader_decode_within(reader, MAX(s->width, s->height), &picture, nullptr) &&
                     picture.image->width == s->width && picture.image->height == s->height;
        return whole ? picture.image : nullptr;
    }
    return nullptr;
}

/* Keeps the first digest that it is offered for a specimen, and returns the one kept. */
static const XXH128_hash_t *recall(lk_pixel_lab *lab, const lk_specimen *s,
                                   const XXH128_hash_t *offer)
{
    LK_LOCK(&lab->lock);
    if (offer && !g_hash_table_contains(lab->digests, s))
        g_hash_table_insert(lab->digests, (void *)s, g_memdup2(offer, sizeof *offer));
    return g_hash_table_lookup(lab->digests, s);
}

/* Sets `image` if that took a decode. */
static const XXH128_hash_t *digest_of(lk_pixel_lab *lab, lk_reader *reader, const lk_specimen *s,
                                      const lk_image **image)
{
    const XXH128_hash_t *known = recall(lab, s, nullptr);
    if (known || !(*image = decode_whole(reader, s)))
        return known;
    XXH128_hash_t digest = XXH3_128bits((*image)->pixels, (size_t)3 * s->width * s->height);
    return recall(lab, s, &digest);
}

static bool is_lossless(const lk_specimen *s)
{
    return g_strv_contains((const char *[]){"png", "bmp", nullptr}, s->format);
}

static bool differ_in_a_stroke(const lk_image *a, const lk_image *b, int slack)
{
    size_t count = 0;
    const uint8_t *p = a->pixels, *q = b->pixels;
    for (size_t i = 0; i < (size_t)3 * a->width * a->height; i += 3)
        count +=
            abs(3 * (p[i] - q[i]) + 6 * (p[i + 1] - q[i + 1]) + p[i + 2] - q[i + 2]) > 10 * slack;
    return count >= FEWEST_IN_A_STROKE;
}

void lk_pixel_lab_test(lk_pixel_lab *lab, lk_reader *readers[2], const lk_specimen *a,
                       const lk_specimen *b, lk_verdict *verdict)
{
    const lk_image *first = nullptr, *second = nullptr;
    const XXH128_hash_t *x = digest_of(lab, readers[0], a, &first),
                        *y = digest_of(lab, readers[1], b, &second);
    verdict->pixels = !x || !y                 ? LK_PIXELS_UNTESTED
                      : XXH128_isEqual(*x, *y) ? LK_PIXELS_SAME
                                               : LK_PIXELS_DIFFER;
    if (verdict->pixels != LK_PIXELS_DIFFER || !verdict->drawn)
        return;
    first = first ? first : decode_whole(readers[0], a);
    second = second ? second : decode_whole(readers[1], b);
    if (!first || !second)
        verdict->pixels = LK_PIXELS_UNTESTED;
    else if (differ_in_a_stroke(first, second,
                                is_lossless(a) && is_lossless(b) ? LOSSLESS_SLACK : LOSSY_SLACK))
        *verdict = (lk_verdict){.kinship = LK_SIMILAR};
}
