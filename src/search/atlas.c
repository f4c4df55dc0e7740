/* The four-bit codes are a column, so a new row only adds its own. The lists are gathered from
 * them: into the cache now and then, and in memory for the rows that have come since. */
#include "search/atlas.h"

enum {
    MOST_NEWER = 4096, /* rows, and at most one in NEWER_SHARE */
    NEWER_SHARE = 128,
    AHEAD = 16, /* rows to prefetch */
};

typedef struct {
    uint32_t rows;     /* that they end at */
    uint32_t starts[]; /* the panels follow, on a cache line */
} lists_header;

static void encode_rows(const void *context, const float *vectors, size_t count, void *codes)
{
    const lk_frame *frame = context;
    size_t width = frame->width;
    g_auto(lk_bearings) bearings = lk_bearings_start(frame);
    for (size_t first = 0; first < count; first += LK_TILE) {
        size_t tile = MIN(LK_TILE, count - first);
        for (size_t n = 0; n < tile; n++)
            lk_bearings_add(&bearings, n, vectors + (first + n) * frame->space.width);
        lk_bearings_take(&bearings);
        for (size_t n = 0; n < tile; n++) {
            lk_nibbles *code = (void *)((char *)codes + (first + n) * lk_nibbles_size(width));
            code->cluster = lk_product()->least(bearings.squares + n * frame->targets.stride,
                                                (uint32_t)frame->centres.count);
            lk_signs()->encode(bearings.rotated + n * width,
                               lk_matrix_row(frame->centres, code->cluster), width,
                               bearings.scratch, code);
        }
    }
}

static size_t header_size(const lk_atlas *atlas)
{
    return lk_round_up(sizeof(lists_header) + (atlas->frame.centres.count + 1) * sizeof(uint32_t),
                       64);
}

/* The row in each lane of each panel, or LK_NO_ROW; and AHEAD more of those. */
static uint32_t *assign_seats(const lk_atlas *atlas, size_t first, lists_header *h)
{
    size_t clusters = atlas->frame.centres.count;
    g_autofree uint32_t *taken = g_new0(uint32_t, clusters);
    for (size_t row = first; row < h->rows; row++)
        taken[lk_atlas_code(atlas, row)->cluster]++;
    for (size_t c = 0; c < clusters; c++) {
        h->starts[c + 1] = h->starts[c] + (taken[c] + LK_LANES - 1) / LK_LANES;
        taken[c] = h->starts[c] * LK_LANES;
    }
    size_t count = (size_t)h->starts[clusters] * LK_LANES + AHEAD;
    uint32_t *seats = memset(g_new(uint32_t, count), 0xFF, count * sizeof *seats);
    for (size_t row = first; row < h->rows; row++)
        seats[taken[lk_atlas_code(atlas, row)->cluster]++] = (uint32_t)row;
    return seats;
}

/* Of the rows from `first` on. */
static void write_lists(const lk_atlas *atlas, size_t first, FILE *out)
{
    size_t width = atlas->frame.width, size = lk_sign_panel_size(width);
    g_autofree lists_header *h = g_malloc0(header_size(atlas));
    h->rows = (uint32_t)atlas->corpus->count;
    g_autofree uint32_t *seats = assign_seats(atlas, first, h);
    g_autofree lk_sign_panel *panel = g_malloc0(size);
    fwrite(h, header_size(atlas), 1, out);
    for (size_t n = 0; n < (size_t)h->starts[atlas->frame.centres.count] * LK_LANES; n++) {
        if (seats[n + AHEAD] != LK_NO_ROW)
            __builtin_prefetch(lk_atlas_code(atlas, seats[n + AHEAD]));
        if (seats[n] != LK_NO_ROW)
            lk_signs()->seat(lk_atlas_code(atlas, seats[n]), width, seats[n], panel, n % LK_LANES);
        else
            panel->norms[n % LK_LANES] = NAN;
        if (n % LK_LANES == LK_LANES - 1)
            fwrite(panel, size, 1, out);
    }
}

static int64_t fill_lists(const void *context, [[maybe_unused]] int64_t after, FILE *out)
{
    const lk_atlas *atlas = context;
    write_lists(atlas, 0, out);
    return atlas->corpus->keys[atlas->corpus->count - 1].id;
}

static void add_lists(lk_atlas *atlas, const lists_header *h)
{
    atlas->lists[atlas->list_count++] = (lk_lists){h->starts, (const char *)h + header_size(atlas)};
    size_t most = 0;
    for (size_t c = 0; c < atlas->frame.centres.count; c++)
        most = MAX(most, h->starts[c + 1] - h->starts[c]);
    atlas->most_panels += most;
}

static bool open_lists(lk_atlas *atlas)
{
    lk_corpus *corpus = atlas->corpus;
    g_autofree char *name = lk_frame_file(atlas->frame.space, "lists");
    size_t last_needed = corpus->count - 1 - MIN(MOST_NEWER, corpus->count / NEWER_SHARE), size;
    const lk_cached *file = lk_corpus_file(
        corpus, &(lk_cache_entry){name, atlas->frame.identity, corpus->keys[last_needed].id,
                                  .fill = fill_lists, .context = atlas});
    if (!file->size)
        return false;
    const lists_header *h = file->data;
    add_lists(atlas, h);
    if (h->rows >= corpus->count)
        return true;
    FILE *out = open_memstream(&atlas->newer, &size);
    if (!out)
        return false;
    write_lists(atlas, h->rows, out);
    bool whole = !ferror(out);
    if (fclose(out) != 0 || !whole)
        return false;
    add_lists(atlas, (const lists_header *)atlas->newer);
    return true;
}

static void free_atlas(void *data)
{
    lk_atlas *atlas = data;
    free(atlas->newer);
    g_free(atlas);
}

static void *open_atlas(lk_corpus *corpus, const void *space)
{
    lk_atlas *atlas = g_new0(lk_atlas, 1);
    atlas->corpus = corpus;
    if (lk_frame_open(corpus, *(const lk_space *)space, &atlas->frame)) {
        g_autofree char *name = lk_frame_file(atlas->frame.space, "codes");
        atlas->codes = lk_corpus_column(
            corpus, &(lk_column_spec){name, (int64_t)atlas->frame.identity,
                                      lk_nibbles_size(atlas->frame.width),
                                      .encode_run = encode_rows, .context = &atlas->frame});
    }
    if (atlas->codes && open_lists(atlas))
        atlas->originals = lk_originals_of(corpus);
    else
        g_clear_pointer(&atlas, free_atlas);
    return atlas;
}

const lk_atlas *lk_atlas_of(lk_corpus *corpus, lk_space space)
{
    static const lk_keepsake plain = {open_atlas, free_atlas}, unit = {open_atlas, free_atlas};
    return lk_corpus_keep(corpus, space.unit ? &unit : &plain, &space);
}
