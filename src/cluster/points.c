#include "cluster/points.h"

#include "base/pool.h"
#include "base/select.h"

#include <math.h>

enum {
    ALIGNMENT = 64,
    TASK_ROWS = 16 * LK_TILE,
    ORIGIN_ROWS = 15,
};

static size_t groups(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

/* The median of a few rows. One wild row would drag a mean away from all the others. */
static float *find_origin(lk_matrix source)
{
    float *origin = g_new(float, source.width), column[ORIGIN_ROWS];
    lk_pick lower[ORIGIN_ROWS];
    for (size_t i = 0; i < source.width; i++) {
        for (size_t r = 0; r < ORIGIN_ROWS; r++)
            column[r] = lk_matrix_row(source, r * source.count / ORIGIN_ROWS)[i];
        size_t count = lk_select_least(column, ORIGIN_ROWS, ORIGIN_ROWS / 2 + 1, INFINITY, lower);
        origin[i] = count ? lower[count - 1].value : 0;
    }
    return origin;
}

static bool encode_rows(size_t task, [[maybe_unused]] unsigned worker, void *context)
{
    const lk_points *points = context;
    lk_matrix source = points->source;
    for (size_t r = task * TASK_ROWS; r < MIN(source.count, (task + 1) * TASK_ROWS); r++)
        lk_product()->encode(lk_matrix_row(source, r), points->origin, source.width,
                             lk_point_at(points, r));
    return true;
}

lk_points *lk_points_new(lk_matrix source, unsigned threads)
{
    lk_points *points = g_new(lk_points, 1);
    *points = (lk_points){
        .source = source,
        .origin = find_origin(source),
        .records =
            g_malloc0_n(groups(source.count, LK_TILE), LK_TILE * lk_point_size(source.width)),
    };
    lk_parallel(threads, groups(source.count, TASK_ROWS), encode_rows, points);
    return points;
}

void lk_points_free(lk_points *points)
{
    g_free(points->origin);
    g_free(points->records);
    g_free(points);
}

lk_targets *lk_targets_new(lk_matrix source, const float *origin)
{
    size_t stride = groups(source.count, LK_PANEL) * LK_PANEL, size = lk_point_size(source.width);
    char *panels = g_aligned_alloc0(stride, size, ALIGNMENT);
    g_autofree lk_point *point = g_malloc(size);
    for (size_t r = 0; r < source.count; r++) {
        size_t lane = r % LK_PANEL;
        lk_panel *panel = (lk_panel *)(panels + (r - lane) * size);
        lk_product()->encode(lk_matrix_row(source, r), origin, source.width, point);
        panel->scale[lane] = point->scale;
        panel->square[lane] = point->square;
        for (size_t i = 0; i < groups(source.width, 2); i++)
            memcpy(panel->pairs[i][lane], point->pairs[i], sizeof *point->pairs);
    }
    lk_targets targets = {source.count, source.width, stride, (lk_panel *)panels};
    return g_memdup2(&targets, sizeof targets);
}

void lk_targets_free(lk_targets *targets)
{
    g_aligned_free(targets->panels);
    g_free(targets);
}

void lk_targets_measure(const lk_targets *targets, const lk_point *tile, float *squares)
{
    lk_product()->squares(tile, targets->panels, targets->stride / LK_PANEL, targets->width,
                          squares);
}

typedef struct {
    const lk_points *points;
    size_t count;
    const lk_targets *targets;
    lk_squares_fn visit;
    void *context;
} comparison;

static bool compare_rows(size_t task, [[maybe_unused]] unsigned worker, void *context)
{
    const comparison *c = context;
    g_autofree float *squares = g_new(float, c->targets->stride *LK_TILE);
    for (size_t r = task * TASK_ROWS; r < MIN(c->count, (task + 1) * TASK_ROWS); r++) {
        if (r % LK_TILE == 0)
            lk_targets_measure(c->targets, lk_point_at(c->points, r), squares);
        c->visit(r, squares + r % LK_TILE * c->targets->stride, c->context);
    }
    return true;
}

void lk_points_compare(const lk_points *points, size_t count, const lk_targets *targets,
                       unsigned threads, lk_squares_fn visit, void *context)
{
    lk_parallel(threads, groups(count, TASK_ROWS), compare_rows,
                &(comparison){points, count, targets, visit, context});
}
