#include "search/space.h"

#include "kernel/grid.h"

#include <float.h>

enum {
    FEWEST_ROWS = 2 * LK_SLAB
};

bool lk_space_of(const lk_term *term, lk_space *space)
{
    size_t width = term->corpus->method->size / sizeof(float);
    *space = (lk_space){term->metric == &lk_metric_l1, term->metric == &lk_metric_cosine, width,
                        4 * FLT_EPSILON * ((float)width / LK_LANES + 2 * LK_LANES)};
    return (space->l1 || space->unit || term->metric == &lk_metric_l2) && !term->corpus->scaling &&
           term->corpus->count >= FEWEST_ROWS && width <= LK_SLAB_WIDEST;
}

static float square_of(const float *vector, size_t padded)
{
    float sums[LK_LANES] = {}, square = 0;
    for (size_t i = 0; i < padded; i += LK_LANES)
        for (size_t l = 0; l < LK_LANES; l++)
            sums[l] += vector[i + l] * vector[i + l];
    for (size_t l = 0; l < LK_LANES; l++)
        square += sums[l];
    return square;
}

bool lk_space_place(lk_space space, const float *vector, size_t padded, float *point)
{
    memcpy(point, vector, space.width * sizeof *point);
    memset(point + space.width, 0, (padded - space.width) * sizeof *point);
    if (!space.unit)
        return true;
    float square = square_of(point, padded);
    bool directed = square > 1e-25F; /* below that, squares that underflow would count */
    float scale = directed ? 1 / sqrtf(square) : 0;
    for (size_t i = 0; i < padded; i++)
        point[i] *= scale;
    return directed;
}
