/* The copied vectors are too many to verify or to map, so each has a checksum of its own. */
#include "search/errand.h"

#include "feature/method.h"
#include "store/rows.h"

#include <math.h>
#include <unistd.h>
#include <xxhash.h>
#ifdef __x86_64__
#include <xxh_x86dispatch.h>
#endif

enum {
    AHEAD = 16 /* rows to prefetch */
};

static const char vectors_name[] = "vectors";

struct lk_originals {
    const lk_cached *vectors;
    const lk_short_name *names; /* or NULL */
};

static uint32_t seal(const lk_corpus *corpus, int64_t id, const void *vector)
{
    return (uint32_t)XXH3_64bits(vector, corpus->method->size) ^
           (uint32_t)(((uint64_t)corpus->method->epoch + id) * 0x9E3779B97F4A7C15 >> 32);
}

static void copy_vector(const void *context, const lk_stored_descriptor *source, void *record)
{
    const lk_corpus *corpus = context;
    uint32_t check = seal(corpus, source->key.id, source->descriptor.data);
    memcpy(mempcpy(record, source->descriptor.data, source->descriptor.size), &check, sizeof check);
}

static void copy_name(const void *context, const lk_stored_descriptor *source, void *record)
{
    const lk_corpus *corpus = context;
    lk_row_name(corpus->view->db, source->key.item, record, sizeof(lk_short_name));
}

static void *open_originals(lk_corpus *corpus, [[maybe_unused]] const void *nothing)
{
    lk_column_spec vectors = {vectors_name,
                              1,
                              corpus->method->size + sizeof(uint32_t),
                              copy_vector,
                              .context = corpus,
                              .unchecked = true};
    lk_column_spec names = {"names", 1, sizeof(lk_short_name), copy_name, .context = corpus};
    bool named = corpus->method->kind == LK_KIND_ROW && !corpus->view->filter.folder;
    lk_originals originals = {lk_corpus_records(corpus, &vectors),
                              named ? lk_corpus_column(corpus, &names) : nullptr};
    return g_memdup2(&originals, sizeof originals);
}

const lk_originals *lk_originals_of(lk_corpus *corpus)
{
    static const lk_keepsake originals = {open_originals, g_free};
    return lk_corpus_keep(corpus, &originals, nullptr);
}

typedef struct {
    const lk_term *term;
    const lk_originals *originals;
    char *record;
} follower;

/* A copy that fails its test is deleted with all the others, for the next search to make anew. */
static bool read_copy(const follower *f, uint32_t row)
{
    const lk_corpus *corpus = f->term->corpus;
    uint32_t check;
    size_t size = corpus->method->size + sizeof check;
    if (!lk_cached_read(f->originals->vectors, row * size, size, f->record))
        return false;
    memcpy(&check, f->record + corpus->method->size, sizeof check);
    if (check == seal(corpus, corpus->keys[row].id, f->record))
        return true;
    g_autofree char *path = lk_cache_path(corpus->view->db, corpus->method, vectors_name);
    if (path)
        unlink(path);
    return false;
}

static void measure(const void *context, const uint32_t *rows, size_t count, float *out)
{
    const follower *f = context;
    const lk_term *term = f->term;
    for (size_t i = 0; i < count; i++) {
        out[i] = NAN;
        if ((f->originals && read_copy(f, rows[i])) ||
            lk_corpus_fetch(term->corpus, nullptr, rows[i], f->record))
            term->metric->measure(term->query, f->record, term->query.size, 1, &out[i]);
    }
}

/* Of a vector that is not mapped in, this fetches nothing. */
static void send_for(const lk_corpus *corpus, const lk_originals *originals, size_t row)
{
    size_t size = corpus->method->size + sizeof(uint32_t);
    __builtin_prefetch(&corpus->keys[row]);
    if (originals->names)
        __builtin_prefetch(&originals->names[row]);
    for (size_t at = row * size; at < MIN((row + 1) * size, originals->vectors->size); at += 64)
        __builtin_prefetch((const char *)originals->vectors->data + at);
}

void lk_errand_follow(lk_errand *errand, const lk_originals *originals, lk_pick *leads,
                      size_t count)
{
    g_autofree char *record = g_malloc(errand->term->query.size + sizeof(uint32_t));
    lk_sort_picks(leads, count);
    for (size_t n = 0; originals && n < MIN(count, AHEAD); n++)
        send_for(errand->term->corpus, originals, leads[n].row);
    lk_ranking_follow(errand->ranking, leads, count, measure,
                      &(follower){errand->term, originals, record});
    errand->ranking->names = originals ? originals->names : nullptr;
    errand->done = true;
}
