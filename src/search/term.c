#include "search/term.h"

#include "base/pool.h"
#include "kernel/distance.h"

enum {
    BYTES_A_TASK = 4 << 20
};

void lk_term_measure(const void *term, const uint32_t *rows, size_t count, float *out)
{
    const lk_term *t = term;
    lk_corpus_measure(t->corpus, t->metric, t->query, rows, count, out);
}

void lk_term_examine(const lk_term *term, const uint32_t *rows, size_t count, lk_ranking *ranking)
{
    g_autofree float *distances = g_new(float, count);
    lk_term_measure(term, rows, count, distances);
    lk_ranking_offer(ranking, rows, distances, count);
}

static void derive_code(const lk_stored_descriptor *source, void *record)
{
    lk_distance()->encode(source->descriptor.data, source->descriptor.size / sizeof(float), record);
}

typedef struct {
    const lk_term *term;
    const char *codes;
    size_t code_size, rows_a_task;
    float *bounds;
} screening;

static bool screen(size_t task, unsigned worker, void *context)
{
    (void)worker;
    const screening *s = context;
    size_t first = task * s->rows_a_task;
    s->term->metric->bound(s->term->query, s->codes + first * s->code_size,
                           MIN(s->rows_a_task, s->term->corpus->count - first), s->bounds + first);
    return true;
}

float *lk_term_bounds(const lk_term *term)
{
    lk_corpus *corpus = term->corpus;
    lk_column_spec spec = {"codes", 1, lk_code_size(corpus->method->size / sizeof(float)),
                           derive_code};
    const char *codes = term->metric->bound ? lk_corpus_column(corpus, &spec) : NULL;
    if (!codes || !corpus->count)
        return NULL;
    screening s = {term, codes, spec.size, BYTES_A_TASK / spec.size + 1,
                   g_new(float, corpus->count)};
    lk_parallel(term->threads, (corpus->count - 1) / s.rows_a_task + 1, screen, &s);
    return s.bounds;
}
