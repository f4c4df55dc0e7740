/* The earth mover's distance is the least work that turns one image's regions into the other's,
 * where moving weight w from one region to another takes w times the distance between them. That
 * distance is capped, so that one region with no counterpart cannot outweigh all that match. */
#include "metric/emd.h"

#include "kernel/hamming.h"

#include <glib.h>

enum {
    BITS_CAP = 88 /* about the Hamming distance of two regions that are LK_REGION_CAP apart */
};

static float share_of_most(uint32_t work, int cap)
{
    return (float)work / (float)(LK_WHOLE_WEIGHT * cap);
}

static void measure(lk_descriptor query, const void *rows, [[maybe_unused]] size_t size,
                    size_t count, float *out)
{
    const lk_transport_kernels *k = lk_transport();
    const lk_regions *from = query.data, *to = rows;
    for (size_t r = 0; r < count; r++, to++) {
        lk_costs costs;
        k->costs(&from->piles, &to->piles, LK_REGION_CAP, &costs);
        out[r] =
            share_of_most(k->solve(from->piles.weight, to->piles.weight, &costs), LK_REGION_CAP);
    }
}

static void bound(lk_descriptor query, const void *codes, size_t count, float *out)
{
    const lk_transport_kernels *k = lk_transport();
    const lk_piles *from = &((const lk_regions *)query.data)->piles, *to = codes;
    for (size_t r = 0; r < count; r++, to++) {
        lk_costs costs;
        k->costs(from, to, LK_REGION_CAP, &costs);
        out[r] = share_of_most(k->bound(from->weight, to->weight, &costs), LK_REGION_CAP);
    }
}

static void measure_bits(lk_descriptor query, const void *rows, [[maybe_unused]] size_t size,
                         size_t count, float *out)
{
    const lk_regions *from = query.data, *to = rows;
    for (size_t r = 0; r < count; r++, to++) {
        lk_costs costs;
        for (int i = 0; i < LK_PILES; i++) {
            float differing[LK_PILES];
            lk_hamming()->distances(from->region_bits[i], (const uint64_t *)to->region_bits,
                                    LK_PILES, LK_REGION_WORDS, differing);
            for (int j = 0; j < LK_PILES; j++)
                costs.cost[i][j] = MIN((int16_t)differing[j], BITS_CAP);
        }
        uint32_t work = lk_transport()->solve(from->piles.weight, to->piles.weight, &costs);
        out[r] = share_of_most(work, BITS_CAP);
    }
}

static void compare_image_bits(lk_descriptor query, const void *codes, size_t count, float *out)
{
    const lk_regions *regions = query.data;
    lk_hamming()->distances(regions->image_bits, codes, count, LK_IMAGE_WORDS, out);
}

#define MEMBER_CODING(member)                                                       \
    static size_t member##_size([[maybe_unused]] size_t size)                       \
    {                                                                               \
        return sizeof((lk_regions *)nullptr)->member;                               \
    }                                                                               \
    static void member##_encode(lk_descriptor regions, void *out)                   \
    {                                                                               \
        memcpy(out, &((const lk_regions *)regions.data)->member, member##_size(0)); \
    }                                                                               \
    static const lk_coding member = {#member, 1, member##_size, member##_encode};

MEMBER_CODING(piles)
MEMBER_CODING(image_bits)

/* From 0 to 1. */
const lk_metric lk_metric_emd = {
    .choice = {"emd", "the earth mover's distance between sets of regions"},
    .needs = LK_REGION_SET,
    .measure = measure,
    .bound = &(const lk_screen){&piles, bound},
};

const lk_metric lk_metric_region_bits = {.needs = LK_REGION_SET, .measure = measure_bits};

const lk_screen lk_screen_image_bits = {&image_bits, compare_image_bits};
