/* The least Euclidean distance from any reading of the drawing. Votes have unit length, so
 *
 *     d² = min over readings of 2 (1 - votes · votes') + (proportions - proportions')²
 */
#include "metric/drawing.h"

#include "kernel/stencil.h"
#include "metric/screened.h"

enum {
    CODE_SIZE = LK_PADDED(LK_OUTLINE_SIZE + sizeof(float)),
    VOTE_ROOM = CODE_SIZE - sizeof(float),
};

/* A stencil has zeros over the proportions, so that it covers whole vectors. */
typedef struct {
    int8_t votes[VOTE_ROOM];
    float proportions;
} code;

static size_t code_size([[maybe_unused]] size_t outline_size)
{
    return sizeof(code);
}

static void encode(lk_descriptor descriptor, void *record)
{
    const lk_edge_layout *outline = descriptor.data;
    code *out = record;
    lk_round_to_steps(outline->votes, LK_OUTLINE_SIZE, out->votes);
    out->proportions = outline->proportions;
}

/* Lowers each of `squares` to that of the best of some readings, which share their proportions. */
static void try_readings(const lk_edge_layout *readings, size_t count, lk_byte_rows rows,
                         float *squares)
{
    alignas(64) int16_t stencils[LK_SLANTS][CODE_SIZE] = {};
    for (size_t n = 0; n < count; n++)
        for (size_t i = 0; i < LK_OUTLINE_SIZE; i++)
            stencils[n][i] = (int16_t)lrintf(readings[n].votes[i] * LK_STEPS);
    g_autofree int32_t *fits = g_new(int32_t, rows.count);
    lk_stencil()->best(stencils[0], count, rows, fits);

    const code *codes = (const void *)rows.first;
    for (size_t r = 0; r < rows.count; r++) {
        float gap = readings->proportions - codes[r].proportions;
        squares[r] = MIN(squares[r], 2 * lk_misfit(fits[r]) + gap * gap);
    }
}

static void run(lk_descriptor query, const void *codes, size_t count, float *out)
{
    const lk_line_drawing *drawing = query.data;
    lk_byte_rows rows = {codes, count, CODE_SIZE, CODE_SIZE};
    for (size_t r = 0; r < count; r++)
        out[r] = INFINITY;
    try_readings(drawing->thing, LK_SLANTS, rows, out);
    try_readings(&drawing->scene, 1, rows, out);
    for (size_t r = 0; r < count; r++)
        out[r] = sqrtf(out[r]);
}

LK_SCREENED_METRIC(drawing, "steps", code_size, encode, run)
