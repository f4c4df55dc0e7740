/* Distances of different methods have different units. Each is standardised by the mean m and the
 * deviation s of the query's distances to a sample of the collection:
 *
 *     fused = sum(w * (d - m) / s) / sum(|w|)
 *
 * The sample is chosen by content, so the order of indexing has no say. With w > 0 the sum rises
 * with each d, rounding included, so the same sum of bounds is a bound. With w < 0 it falls, and
 * upper bounds serve.
 *
 * A term with scores counts its best as BEST_SCORE deviations nearer than usual, and no match as
 * usual. Alone, it keeps its scores. */
#include "search/fusion.h"

#include "feature/method.h"

#include <math.h>

enum {
    SAMPLE = 256,
    BEST_SCORE = 4,
};

typedef struct {
    const lk_term *term;
    const uint32_t *rows; /* of the term's corpus, by item */
    size_t items;
    float mean, factor;
} part;

typedef struct {
    const lk_corpus *base;
    part *parts;
    size_t count;
} blend;

static void *draw_sample(lk_corpus *corpus, [[maybe_unused]] const void *unused)
{
    size_t items;
    const uint32_t *rows = lk_corpus_rows_by_item(corpus, &items);
    int medium = corpus->method->kind;
    unsigned kinds = medium == LK_KIND_ROW ? UINT_MAX : lk_kinds_in(medium); /* vectors suit any */
    GArray *sample = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(lk_cursor) row = lk_select(
        corpus->view->db, "SELECT id FROM item WHERE ? >> kind & 1 AND names > 0 ORDER BY hash, id",
        lk_int(kinds));
    while (sample->len < SAMPLE && lk_next(row))
        if ((size_t)lk_int_at(row, 0) < items && rows[lk_int_at(row, 0)] != LK_NO_ROW)
            g_array_append_val(sample, rows[lk_int_at(row, 0)]);
    return sample;
}

static part standardise(const lk_term *term, double total_weight)
{
    static const lk_keepsake sampled = {draw_sample, (GDestroyNotify)g_array_unref};
    const GArray *sample = lk_corpus_keep(term->corpus, &sampled, nullptr);
    float distances[SAMPLE];
    lk_term_measure(term, (const void *)sample->data, sample->len, distances);
    double mean = 0, variance = 0;
    size_t count = 0; /* an empty descriptor has no distance */
    for (guint i = 0; i < sample->len; i++)
        if (!isnan(distances[i]))
            distances[count++] = distances[i];
    for (size_t i = 0; i < count; i++)
        mean += distances[i] / (double)count;
    for (size_t i = 0; i < count; i++)
        variance += (distances[i] - mean) * (distances[i] - mean) / (double)count;

    part p = {.term = term, .mean = (float)mean};
    p.factor = (float)(term->weight / total_weight / (variance > 1e-60 ? sqrt(variance) : 1));
    p.rows = lk_corpus_rows_by_item(term->corpus, &p.items);
    return p;
}

static part scale_scores(const lk_term *term, double total_weight, bool alone)
{
    float best = 0;
    for (size_t item = 0; item < term->scores.count; item++)
        best = term->scores.by_item[item] > best ? term->scores.by_item[item] : best;
    double scale = alone ? 1 : BEST_SCORE / MAX(best, 1e-30);
    return (part){.term = term, .factor = (float)(-scale * term->weight / total_weight)};
}

static float score_of(const part *p, const lk_corpus *base, size_t row)
{
    return lk_term_score(p->term, base->keys[row].item);
}

static uint32_t own_row(const part *p, const lk_corpus *base, size_t row)
{
    if (p->term->corpus == base)
        return (uint32_t)row;
    lk_key key = base->keys[row];
    return (size_t)key.item < p->items ? lk_corpus_row_at(p->term->corpus, p->rows[key.item], key)
                                       : LK_NO_ROW;
}

static float add_share(float sum, const part *p, float distance)
{
    return sum + p->factor * (distance - p->mean);
}

/* Only an optional term lacks any of the rows. */
static void measure_part(const part *p, const lk_corpus *base, const uint32_t *rows, size_t count,
                         float *out)
{
    g_autofree uint32_t *own = g_new(uint32_t, count);
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        known += (own[known] = own_row(p, base, rows[i])) != LK_NO_ROW;
    lk_term_measure(p->term, own, known, out);
    for (size_t i = count; i-- > 0;)
        out[i] = own_row(p, base, rows[i]) == LK_NO_ROW ? p->mean : out[--known];
}

/* Each of `rows` has a finite bound. */
static void measure_blend(const void *context, const uint32_t *rows, size_t count, float *out)
{
    const blend *b = context;
    g_autofree float *distances = g_new(float, count);
    memset(out, 0, count * sizeof *out);
    for (const part *p = b->parts; p < b->parts + b->count; p++) {
        if (p->term->corpus)
            measure_part(p, b->base, rows, count, distances);
        else
            for (size_t i = 0; i < count; i++)
                distances[i] = score_of(p, b->base, rows[i]);
        for (size_t i = 0; i < count; i++)
            out[i] = add_share(out[i], p, distances[i]);
    }
}

/* Adds the part's share to each of `sums`. True if it is exact, false if it is a bound. */
static bool add_part(const part *p, const lk_corpus *base, bool screened, float *sums)
{
    if (!p->term->corpus) {
        for (size_t row = 0; row < base->count; row++)
            sums[row] = add_share(sums[row], p, score_of(p, base, row));
        return true;
    }
    g_autofree float *values = screened ? lk_term_bounds(p->term) : nullptr;
    bool exact = !values;
    if (exact) {
        values = g_new(float, p->term->corpus->count);
        lk_term_measure(p->term, nullptr, p->term->corpus->count, values);
    }
    for (size_t row = 0; row < base->count; row++) {
        uint32_t own = own_row(p, base, row);
        float lacking = p->term->optional ? p->mean : NAN;
        sums[row] = add_share(sums[row], p, own == LK_NO_ROW ? lacking : values[own]);
    }
    return exact;
}

void lk_fuse(const lk_term *terms, size_t count, bool screened, lk_ranking *ranking)
{
    const lk_corpus *base = ranking->corpus;
    double total_weight = 0;
    for (size_t i = 0; i < count; i++)
        total_weight += fabsf(terms[i].weight);

    g_autofree part *parts = g_new(part, count);
    g_autofree float *sums = g_new0(float, base->count);
    bool exact = true;
    for (size_t i = 0; i < count; i++) {
        parts[i] = terms[i].corpus ? standardise(&terms[i], total_weight)
                                   : scale_scores(&terms[i], total_weight, count == 1);
        exact &= add_part(&parts[i], base, screened && ranking->limit < base->count / 4, sums);
    }
    ranking->scored = true;
    if (exact)
        lk_ranking_offer(ranking, nullptr, sums, base->count);
    else
        lk_ranking_refine(ranking, sums, measure_blend, &(blend){base, parts, count});
}
