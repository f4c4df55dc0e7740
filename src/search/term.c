#include "search/term.h"

#include "base/pool.h"

#include <math.h>

enum {
    BYTES_A_TASK = 4 << 20
};

/* Adds to each row's sum the least of the distances of its item's rows. */
static void add_least(const lk_corpus *corpus, const float *distances, float *sums)
{
    for (size_t first = 0, end = 0; first < corpus->count;) {
        float least = NAN;
        for (; end < corpus->count && corpus->keys[end].item == corpus->keys[first].item; end++)
            least = fminf(least, distances[end]);
        for (; first < end; first++)
            sums[first] += least;
    }
}

void *lk_term_ask(lk_term *term, const lk_descriptor *parts, size_t count)
{
    lk_corpus *corpus = term->corpus;
    term->query = parts[0];
    if (count == 1)
        return nullptr;
    float *sums = g_new0(float, corpus->count);
    g_autofree float *distances = g_new(float, corpus->count);
    for (size_t n = 1; n < count; n++) {
        lk_corpus_measure(corpus, term->metric, parts[n], nullptr, corpus->count, distances);
        add_least(corpus, distances, sums);
    }
    term->surcharges = sums;
    term->parts = (float)count;
    return sums;
}

static void add_surcharges(const lk_term *term, const uint32_t *rows, size_t count, float *values)
{
    for (size_t i = 0; term->surcharges && values && i < count; i++)
        values[i] = (values[i] + term->surcharges[rows ? rows[i] : i]) / term->parts;
}

void lk_term_measure(const void *term, const uint32_t *rows, size_t count, float *out)
{
    const lk_term *t = term;
    lk_corpus_measure(t->corpus, t->metric, t->query, rows, count, out);
    add_surcharges(t, rows, count, out);
}

void lk_term_examine(const lk_term *term, const uint32_t *rows, size_t count, lk_ranking *ranking)
{
    g_autofree float *distances = g_new(float, count);
    lk_term_measure(term, rows, count, distances);
    lk_ranking_offer(ranking, rows, distances, count);
}

typedef struct {
    const lk_term *term;
    const lk_screen *screen;
    const char *codes;
    size_t code_size, rows_a_task;
    float *values;
} screening;

static bool screen_part(size_t task, [[maybe_unused]] unsigned worker, void *context)
{
    const screening *s = context;
    size_t first = task * s->rows_a_task;
    s->screen->run(s->term->query, s->codes + first * s->code_size,
                   MIN(s->rows_a_task, s->term->corpus->count - first), s->values + first);
    return true;
}

float *lk_term_screen(const lk_term *term, const lk_screen *screen)
{
    lk_corpus *corpus = term->corpus;
    const char *codes = lk_corpus_codes(corpus, screen->coding);
    if (!codes || !corpus->count)
        return nullptr;
    size_t size = screen->coding->size(corpus->method->size);
    screening s = {term, screen, codes, size, BYTES_A_TASK / size + 1, g_new(float, corpus->count)};
    lk_parallel(term->threads, (corpus->count - 1) / s.rows_a_task + 1, screen_part, &s);
    return s.values;
}

float *lk_term_bounds(const lk_term *term)
{
    const lk_screen *screen = term->weight < 0 ? term->metric->cap : term->metric->bound;
    float *bounds = screen && !term->corpus->scaling ? lk_term_screen(term, screen) : nullptr;
    add_surcharges(term, nullptr, term->corpus->count, bounds);
    return bounds;
}
