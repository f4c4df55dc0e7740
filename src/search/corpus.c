#include "search/corpus.h"

#include "store/items.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

/* What fetching one descriptor out of turn costs, where loading costs 1 a row. */
enum {
    SEEK_COST = 2,
    SEEK_COST_IN_FORM = 16, /* loading those only maps a file */
};

typedef struct {
    void *value;
    GDestroyNotify free;
} kept;

static void free_kept(void *data)
{
    kept *k = data;
    if (k->value)
        k->free(k->value);
    g_free(k);
}

static void *keep(lk_corpus *corpus, const void *key, const lk_keepsake *kind, const void *argument)
{
    LK_HOLD(corpus->view);
    kept *k = g_hash_table_lookup(corpus->kept, key);
    if (!k) {
        k = g_memdup2(&(kept){kind->build(corpus, argument), kind->free}, sizeof *k);
        g_hash_table_insert(corpus->kept, (void *)key, k);
    }
    return k->value;
}

void *lk_corpus_keep(lk_corpus *corpus, const lk_keepsake *kind, const void *argument)
{
    return keep(corpus, kind, kind, argument);
}

static lk_cache cache_of(const lk_corpus *corpus)
{
    return (lk_cache){corpus->view->db, corpus->method, corpus->view->threads};
}

static void *open_file(lk_corpus *corpus, const void *entry)
{
    return lk_cache_obtain(cache_of(corpus), entry);
}

const lk_cached *lk_corpus_file(lk_corpus *corpus, const lk_cache_entry *entry)
{
    static const lk_keepsake file = {open_file, (GDestroyNotify)lk_cached_unref};
    return keep(corpus, g_intern_string(entry->name), &file, entry);
}

static void *open_column(lk_corpus *corpus, const void *spec)
{
    return lk_column_open(cache_of(corpus), spec);
}

const lk_cached *lk_corpus_records(lk_corpus *corpus, const lk_column_spec *spec)
{
    static const lk_keepsake column = {open_column, (GDestroyNotify)lk_cached_unref};
    return keep(corpus, g_intern_string(spec->name), &column, spec);
}

const void *lk_corpus_column(lk_corpus *corpus, const lk_column_spec *spec)
{
    const lk_cached *records = lk_corpus_records(corpus, spec);
    return corpus->count && records->size >= corpus->count * spec->size ? records->data : nullptr;
}

void lk_corpus_rest(lk_corpus *corpus)
{
    LK_HOLD(corpus->view);
    GHashTableIter all;
    g_hash_table_iter_init(&all, corpus->kept);
    for (kept *k; g_hash_table_iter_next(&all, nullptr, (void **)&k);)
        if (k->free == (GDestroyNotify)lk_cached_unref)
            lk_cached_rest(k->value);
}

const void *lk_corpus_codes(lk_corpus *corpus, const lk_coding *coding)
{
    lk_column_spec spec = {coding->name, coding->version, coding->size(corpus->method->size),
                           .encode = coding->encode};
    return lk_corpus_column(corpus, &spec);
}

static void derive_key([[maybe_unused]] const void *context, const lk_stored_descriptor *source,
                       void *record)
{
    memcpy(record, &source->key, sizeof source->key);
}

static lk_corpus *start(lk_view *view, const lk_stored_method *method)
{
    lk_corpus corpus = {view, method,
                        .kept = g_hash_table_new_full(nullptr, nullptr, nullptr, free_kept)};
    return g_memdup2(&corpus, sizeof corpus);
}

lk_corpus *lk_corpus_new(lk_view *view, const lk_stored_method *method)
{
    static const lk_column_spec keys = {"keys", 2, sizeof(lk_key), .derive = derive_key};
    lk_corpus *corpus = start(view, method);
    const lk_cached *records = lk_corpus_records(corpus, &keys);
    corpus->keys = records->data;
    corpus->count = records->size / sizeof(lk_key);
    LK_HOLD(view);
    for (int64_t last = lk_descriptor_last(view->db, method);
         corpus->count && corpus->keys[corpus->count - 1].id > last;)
        corpus->count--;
    return corpus;
}

static void *take_keys([[maybe_unused]] lk_corpus *corpus, const void *keys)
{
    return (void *)keys;
}

lk_corpus *lk_corpus_of_keys(lk_view *view, GArray *keys)
{
    static const lk_keepsake given = {take_keys, (GDestroyNotify)g_array_unref};
    lk_corpus *corpus = start(view, nullptr);
    lk_corpus_keep(corpus, &given, keys);
    corpus->keys = (const void *)keys->data;
    corpus->count = keys->len;
    return corpus;
}

void lk_corpus_free(lk_corpus *corpus)
{
    if (!corpus)
        return;
    g_hash_table_unref(corpus->kept);
    g_free(corpus->spreads);
    g_free(corpus);
}

static void *map_items(lk_corpus *corpus, [[maybe_unused]] const void *unused)
{
    size_t count = lk_items_bound(corpus->view->db);
    GArray *rows = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(uint32_t)), (guint)count);
    for (size_t item = 0; item < count; item++)
        g_array_index(rows, uint32_t, item) = LK_NO_ROW;
    for (size_t row = corpus->count; row-- > 0;)
        if ((size_t)corpus->keys[row].item < count)
            g_array_index(rows, uint32_t, corpus->keys[row].item) = (uint32_t)row;
    return rows;
}

const uint32_t *lk_corpus_rows_by_item(lk_corpus *corpus, size_t *count)
{
    static const lk_keepsake map = {map_items, (GDestroyNotify)g_array_unref};
    const GArray *rows = lk_corpus_keep(corpus, &map, nullptr);
    *count = rows->len;
    return (const void *)rows->data;
}

bool lk_corpus_has_parts(const lk_corpus *corpus)
{
    for (size_t row = 1; row < corpus->count; row++)
        if (corpus->keys[row].item == corpus->keys[row - 1].item)
            return true;
    return false;
}

uint32_t lk_corpus_row_at(const lk_corpus *corpus, uint32_t first, lk_key key)
{
    size_t low = first, high = first == LK_NO_ROW || isnan(key.seconds) ? 0 : corpus->count;
    while (low + 1 < high) {
        size_t middle = (low + high) / 2;
        lk_key there = corpus->keys[middle];
        *(there.item == key.item && there.seconds <= key.seconds ? &low : &high) = middle;
    }
    return (uint32_t)low;
}

static void rescale_all(lk_corpus *corpus, const lk_descriptor *table)
{
    size_t width = corpus->method->size / sizeof(float), count = 0;
    g_autofree const float **shown = g_new(const float *, corpus->count);
    for (size_t row = 0; row < corpus->count; row++)
        if (lk_view_shows(corpus->view, corpus->keys[row].item))
            shown[count++] = table[row].data;
    corpus->spreads = lk_spreads_of(shown, count, width);
    for (size_t row = 0; row < corpus->count; row++)
        corpus->scaling->apply(corpus->spreads, width, (float *)table[row].data);
}

/* The room that a descriptor needs in `form`, which is NULL for the stored one. */
static size_t room_for(const lk_corpus *corpus, const lk_coding *form)
{
    return form ? form->size(corpus->method->size) : corpus->method->size;
}

/* Writes the descriptor in `form` to `out`. `aligned` has room for it as it is. */
static lk_descriptor convert(lk_descriptor from, const lk_coding *form, void *aligned, void *out)
{
    from.data = memcpy(form ? aligned : out, from.data, from.size);
    if (!form)
        return from;
    form->encode(from, out);
    return (lk_descriptor){out, form->size(from.size)};
}

/* One block: the table of descriptors, then their bytes. */
static void *load_all(lk_corpus *corpus, [[maybe_unused]] const void *nothing)
{
    const lk_stored_method *method = corpus->method;
    size_t alignment = method->traits & LK_VECTOR ? sizeof(float) : sizeof(uint64_t);
    size_t at = (corpus->count * sizeof(lk_descriptor) / 64 + 1) * 64, row = 0;
    /* The pages that short descriptors leave untouched cost nothing. */
    size_t most = at + corpus->count * (method->size + alignment);
    lk_descriptor *table = g_aligned_alloc(1, most, (gsize)sysconf(_SC_PAGESIZE));
    madvise(table, most, MADV_HUGEPAGE); /* faulting small pages in costs more than the reading */
    g_autoptr(lk_cursor) cursor = lk_descriptors_from(corpus->view->db, method, 0);
    for (lk_stored_descriptor stored;
         row < corpus->count && lk_descriptor_next(corpus->view->db, method, cursor, &stored);) {
        table[row] = convert(stored.descriptor, nullptr, nullptr, (char *)table + at);
        at += (table[row++].size + alignment - 1) / alignment * alignment;
    }
    if (row < corpus->count)
        g_clear_pointer(&table, g_aligned_free);
    else if (corpus->scaling)
        rescale_all(corpus, table);
    return table;
}

/* Converting costs more than reading, so other forms than the stored one are kept in the cache. */
static void *load_form(lk_corpus *corpus, const void *form)
{
    const char *codes = lk_corpus_codes(corpus, form);
    size_t size = room_for(corpus, form);
    lk_descriptor *table = codes ? g_new(lk_descriptor, corpus->count) : nullptr;
    for (size_t row = 0; table && row < corpus->count; row++)
        table[row] = (lk_descriptor){codes + row * size, size};
    return table;
}

static const lk_keepsake loaded = {load_all, g_aligned_free}, mapped = {load_form, g_free};

static const void *key_for(const lk_coding *form)
{
    return form ? (const void *)form : &loaded;
}

const lk_descriptor *lk_corpus_load(lk_corpus *corpus, const lk_coding *form)
{
    return keep(corpus, key_for(form), form ? &mapped : &loaded, form);
}

size_t lk_corpus_fetch(lk_corpus *corpus, const lk_coding *form, size_t row, void *out)
{
    LK_HOLD(corpus->view);
    lk_db *db = corpus->view->db;
    g_autoptr(lk_cursor) cursor = lk_descriptors_from(db, corpus->method, corpus->keys[row].id);
    g_autofree void *aligned = g_malloc(corpus->method->size);
    lk_stored_descriptor stored;
    if (!lk_descriptor_next(db, corpus->method, cursor, &stored))
        return 0;
    return convert(stored.descriptor, form, aligned, out).size;
}

void lk_corpus_rescale(lk_corpus *corpus, float *vector)
{
    if (corpus->scaling && lk_corpus_load(corpus, nullptr))
        corpus->scaling->apply(corpus->spreads, corpus->method->size / sizeof(float), vector);
}

/* Every descriptor in `form`, or NULL while it is cheaper to fetch some at this `cost`. */
static const lk_descriptor *load_if_worthwhile(lk_corpus *corpus, const lk_coding *form,
                                               size_t cost)
{
    LK_HOLD(corpus->view);
    corpus->fetched += cost;
    bool worthwhile = corpus->fetched > corpus->count || corpus->scaling ||
                      g_hash_table_contains(corpus->kept, key_for(form));
    return worthwhile ? lk_corpus_load(corpus, form) : nullptr;
}

typedef struct {
    const lk_metric *metric;
    lk_descriptor query; /* in the metric's form */
    void *aligned, *row; /* room for a descriptor as stored, and in that form */
} probe;

/* Measures the descriptors from `first` on. */
static void measure_stored(lk_corpus *corpus, const probe *p, size_t first, size_t count,
                           float *out)
{
    LK_HOLD(corpus->view);
    lk_db *db = corpus->view->db;
    g_autoptr(lk_cursor) cursor = lk_descriptors_from(db, corpus->method, corpus->keys[first].id);
    lk_stored_descriptor stored;
    for (size_t i = 0; i < count; i++) {
        out[i] = NAN;
        if (!lk_descriptor_next(db, corpus->method, cursor, &stored))
            continue;
        lk_descriptor row = convert(stored.descriptor, p->metric->form, p->aligned, p->row);
        p->metric->measure(p->query, row.data, row.size, 1, &out[i]);
    }
}

void lk_corpus_measure(lk_corpus *corpus, const lk_metric *metric, lk_descriptor query,
                       const uint32_t *rows, size_t count, float *out)
{
    if (!count)
        return;
    size_t room = room_for(corpus, metric->form);
    g_autofree void *aligned = g_malloc(corpus->method->size);
    g_autofree void *converted = metric->form ? g_malloc(room) : nullptr;
    if (metric->form)
        query = convert(query, metric->form, aligned, converted);

    size_t cost = !rows ? 1 : metric->form ? SEEK_COST_IN_FORM : SEEK_COST;
    const lk_descriptor *all = load_if_worthwhile(corpus, metric->form, cost * count);
    if (all && !rows && corpus->method->traits & LK_VECTOR) {
        metric->measure(query, all->data, all->size, count, out);
    } else if (all) {
        for (size_t i = 0; i < count; i++)
            metric->measure(query, all[rows ? rows[i] : i].data, all[rows ? rows[i] : i].size, 1,
                            &out[i]);
    } else {
        g_autofree void *row = g_malloc(room);
        probe p = {metric, query, aligned, row};
        for (size_t i = 0; i < (rows ? count : 1); i++)
            measure_stored(corpus, &p, rows ? rows[i] : 0, rows ? 1 : count, &out[i]);
    }
}
