/* A frame's file is a header, the origin, a row of zeros, the rotation's factors, the centres, and
 * the centres again as panels. */
#include "search/frame.h"

#include "cluster/kmeans.h"
#include "kernel/signs.h"

#include <xxhash.h>

enum {
    VERSION = 1,
    ROWS_A_CLUSTER = 40, /* in the sample */
    ROUNDS = 8,
    ORIGIN_ROWS = 15,
    FAR = 4, /* from every vector of length 1 */
};

typedef struct {
    uint64_t clusters, identity, padding[6];
} header;

static bool rotate(const lk_frame *frame, const float *vector, float *scratch, float *out)
{
    bool directed = lk_space_place(frame->space, vector, frame->width, out);
    if (!directed)
        *out = FAR;
    for (size_t i = 0; i < frame->width; i++)
        out[i] -= frame->origin[i];
    lk_signs()->rotate(out, frame->factors, frame->width, scratch);
    return directed;
}

typedef struct {
    lk_corpus *corpus;
    lk_frame frame; /* as far as it is known */
} training;

/* A failure to read shows in the view. */
static float *rotated_sample(const training *t, size_t count)
{
    size_t width = t->frame.width;
    float *sample = g_new(float, count *width);
    g_autofree float *vector = g_new0(float, 3 * width);
    for (size_t n = 0; n < count; n++) {
        lk_corpus_fetch(t->corpus, nullptr, lk_corpus_spread_row(t->corpus, n), vector);
        rotate(&t->frame, vector, vector + width, sample + n * width);
    }
    return sample;
}

/* Amid the vectors, so that their floats are spent on how they differ. */
static void find_origin(const training *t, float *origin)
{
    size_t width = t->frame.width;
    g_autofree float *sample = g_new0(float, (ORIGIN_ROWS + 1) * width);
    float *vector = sample + ORIGIN_ROWS * width;
    for (size_t n = 0; n < ORIGIN_ROWS; n++) {
        lk_corpus_fetch(t->corpus, nullptr, lk_corpus_spread_row(t->corpus, n), vector);
        lk_space_place(t->frame.space, vector, width, sample + n * width);
    }
    g_autoptr(lk_points) points = lk_points_new((lk_matrix){sample, ORIGIN_ROWS, width}, 1);
    memcpy(origin, points->origin, width * sizeof *origin);
}

static lk_partition *find_centres(const training *t)
{
    size_t clusters = (size_t)(2 * sqrt((double)t->corpus->count));
    size_t count = MIN(t->corpus->count, ROWS_A_CLUSTER * clusters);
    unsigned threads = t->corpus->view->threads;
    g_autofree float *sample = rotated_sample(t, count);
    g_autoptr(lk_points) points =
        lk_points_new((lk_matrix){sample, count, t->frame.width}, threads);
    return lk_kmeans(points, clusters, ROUNDS, threads);
}

static size_t head_rows(size_t width)
{
    return 2 + lk_rotation_stages(width);
}

static void point_into(lk_frame *frame, const float *head)
{
    frame->origin = head;
    frame->zeros = head + frame->width;
    frame->factors = head + 2 * frame->width;
}

static int64_t train(const void *context, [[maybe_unused]] int64_t after, FILE *out)
{
    training t = *(const training *)context;
    size_t width = t.frame.width, row = width * sizeof(float);
    g_autofree float *head = g_new0(float, head_rows(width) * width);
    g_autoptr(GRand) random = g_rand_new_with_seed(VERSION);
    for (size_t i = 2 * width; i < head_rows(width) * width; i++)
        head[i] = (float)(g_rand_boolean(random) ? M_SQRT1_2 : -M_SQRT1_2);
    find_origin(&t, head);
    point_into(&t.frame, head);

    g_autoptr(lk_partition) found = find_centres(&t);
    g_autoptr(lk_targets) targets =
        lk_targets_new((lk_matrix){found->centres, found->count, width}, t.frame.zeros);
    header h = {found->count, .identity = XXH3_64bits_withSeed(found->centres, found->count * row,
                                                               XXH3_64bits(head, row))};
    fwrite(&h, sizeof h, 1, out);
    fwrite(head, row, head_rows(width), out);
    fwrite(found->centres, row, found->count, out);
    fwrite(targets->panels, lk_point_size(width), targets->stride, out);
    return t.corpus->keys[t.corpus->count - 1].id;
}

char *lk_frame_file(lk_space space, const char *what)
{
    return g_strconcat(space.unit ? "fast.unit." : "fast.", what, nullptr);
}

bool lk_frame_open(lk_corpus *corpus, lk_space space, lk_frame *frame)
{
    size_t width = lk_round_up(space.width, LK_SIGN_BLOCK);
    *frame = (lk_frame){space, .width = width};
    g_autofree char *name = lk_frame_file(space, "frame");
    const lk_cached *file = lk_corpus_file(
        corpus, &(lk_cache_entry){name, VERSION, corpus->keys[corpus->count / 2].id, .fill = train,
                                  .context = &(training){corpus, *frame}});
    if (!file->size)
        return false;
    const header *h = file->data;
    frame->identity = h->identity;
    point_into(frame, (const float *)(h + 1));
    frame->centres = (lk_matrix){frame->origin + head_rows(width) * width, h->clusters, width};
    frame->targets = (lk_targets){h->clusters, width, lk_round_up(h->clusters, LK_PANEL),
                                  (lk_panel *)lk_matrix_row(frame->centres, h->clusters)};
    return true;
}

lk_bearings lk_bearings_start(const lk_frame *frame)
{
    size_t width = frame->width, floats = (LK_TILE + 2) * width + LK_TILE * frame->targets.stride;
    float *block = g_aligned_alloc(floats, sizeof *block, 64);
    return (lk_bearings){frame, block, block + (LK_TILE + 2) * width, block + LK_TILE * width,
                         g_malloc0_n(LK_TILE, lk_point_size(width))};
}

void lk_bearings_clear(lk_bearings *bearings)
{
    g_aligned_free(bearings->rotated);
    g_free(bearings->points);
}

bool lk_bearings_add(lk_bearings *bearings, size_t n, const float *vector)
{
    const lk_frame *frame = bearings->frame;
    float *rotated = bearings->rotated + n * frame->width;
    bool directed = rotate(frame, vector, bearings->scratch, rotated);
    lk_product()->encode(rotated, frame->zeros, frame->width,
                         (lk_point *)(bearings->points + n * lk_point_size(frame->width)));
    return directed;
}

void lk_bearings_take(lk_bearings *bearings)
{
    lk_targets_measure(&bearings->frame->targets, (lk_point *)bearings->points, bearings->squares);
}
