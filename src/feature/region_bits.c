/* A raw bit says whether one of a region's values reaches a threshold. With the value drawn in
 * proportion to its span, and the threshold evenly within it, two regions differ in a raw bit with
 * a probability p in proportion to their L1 distance. The XOR of three raw bits differs with
 * probability (1 - (1 - 2p)³) / 2, which levels off as the capped distance does.
 *
 * The image vector has a coordinate for each of many patterns of three region bits: the weight of
 * the regions that match it. Similar images have a small L1 distance there, however they were cut
 * up. An image bit says whether a coordinate is above the eighth that chance would give it, so the
 * Hamming distance between images is the L1 distance between their vectors, coarsely rounded.
 *
 * The draws are the same for every image, and are cheaper to repeat than to keep. */
#include "feature/region_bits.h"

enum {
    REGION_BITS = 64 * LK_REGION_WORDS,
    IMAGE_BITS = 64 * LK_IMAGE_WORDS,
    RAW_BITS = 3,     /* in a region bit */
    PATTERN_BITS = 3, /* in a pattern */
};

/* A mask with a bit for each region. */
typedef uint16_t region_set;

static unsigned draw_below(uint64_t *state, unsigned limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((*state >> 32) * limit >> 32);
}

typedef struct {
    uint8_t value, threshold;
} question;

/* Every question that a raw bit can ask. Returns how many there are. */
static unsigned list_questions(const uint8_t *spans, question *out)
{
    unsigned count = 0;
    for (int v = 0; v < LK_PILE_VALUES; v++)
        for (int step = 1; step <= spans[v]; step++)
            out[count++] = (question){v, LK_MIDDLE_VALUE - spans[v] / 2 + step};
    return count;
}

static void find_region_bits(const lk_piles *piles, const uint8_t *spans, uint64_t *state,
                             region_set having[REGION_BITS])
{
    question questions[LK_PILE_VALUES * UINT8_MAX];
    unsigned count = list_questions(spans, questions);
    for (int bit = 0; bit < REGION_BITS; bit++) {
        having[bit] = 0;
        for (int raw = 0; raw < RAW_BITS; raw++) {
            question q = questions[draw_below(state, count)];
            for (int r = 0; r < LK_PILES; r++)
                having[bit] ^= (piles->value[q.value][r] >= q.threshold) << r;
        }
    }
}

static void find_image_vector(const lk_piles *piles, const region_set having[REGION_BITS],
                              uint64_t *state, uint16_t vector[IMAGE_BITS])
{
    uint16_t low[256] = {}, high[256] = {}; /* the weight of each half of a region_set */
    for (int r = 0; r < 8; r++)
        for (int rest = 0; rest < 1 << r; rest++) {
            low[1 << r | rest] = low[rest] + piles->weight[r];
            high[1 << r | rest] = high[rest] + piles->weight[8 + r];
        }
    for (int pattern = 0; pattern < IMAGE_BITS; pattern++) {
        region_set matching = UINT16_MAX;
        for (int n = 0; n < PATTERN_BITS; n++) {
            unsigned draw = draw_below(state, 2 * REGION_BITS);
            matching &= having[draw / 2] ^ -(draw % 2);
        }
        vector[pattern] = low[matching & 255] + high[matching >> 8];
    }
}

void lk_add_region_bits(lk_regions *regions, const uint8_t spans[LK_PILE_VALUES])
{
    uint64_t state = 0;
    region_set having[REGION_BITS];
    find_region_bits(&regions->piles, spans, &state, having);
    for (int r = 0; r < LK_PILES && regions->piles.weight[r]; r++)
        for (int bit = 0; bit < REGION_BITS; bit++)
            regions->region_bits[r][bit / 64] |= (uint64_t)(having[bit] >> r & 1) << bit % 64;

    uint16_t vector[IMAGE_BITS];
    find_image_vector(&regions->piles, having, &state, vector);
    for (int bit = 0; bit < IMAGE_BITS; bit++)
        regions->image_bits[bit / 64] |= (uint64_t)(vector[bit] > LK_WHOLE_WEIGHT >> PATTERN_BITS)
                                         << bit % 64;
}
