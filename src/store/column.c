/* Records are made and written a few at a time, so a column of any length needs little memory. */
#include "store/column.h"

#include "base/pool.h"

#include <xxhash.h>

enum {
    MOST_RUNS = 8 /* at once: more threads would only wait for the catalogue */
};

typedef struct {
    lk_cache cache;
    const lk_column_spec *spec;
    int64_t last_id;
} column;

static bool read_next(const column *c, lk_cursor *row, lk_stored_descriptor *source, void *aligned)
{
    if (!lk_descriptor_next(c->cache.db, c->cache.method, row, source))
        return false;
    source->descriptor.data = memcpy(aligned, source->descriptor.data, source->descriptor.size);
    return true;
}

static int64_t write_rows(const column *c, lk_cursor *row, FILE *out)
{
    const lk_column_spec *spec = c->spec;
    g_autofree void *aligned = g_malloc(c->cache.method->size), *record = g_malloc(spec->size);
    lk_stored_descriptor source = {};
    while (source.key.id < c->last_id && !ferror(out) && read_next(c, row, &source, aligned)) {
        memset(record, 0, spec->size);
        if (spec->derive)
            spec->derive(spec->context, &source, record);
        else
            spec->encode(source.descriptor, record);
        fwrite(record, spec->size, 1, out);
    }
    return source.key.id;
}

typedef struct {
    const column *column;
    char *vectors, *records;
    size_t count;
} runs;

static size_t bytes_for(const lk_column_spec *spec, size_t rows)
{
    return spec->size * (spec->by_run ? (rows + LK_RUN - 1) / LK_RUN : rows);
}

static bool encode_run(size_t task, [[maybe_unused]] unsigned worker, void *context)
{
    const runs *r = context;
    const lk_column_spec *spec = r->column->spec;
    size_t first = task * LK_RUN, count = MIN(LK_RUN, r->count - first);
    spec->encode_run(spec->context, (float *)(r->vectors + first * r->column->cache.method->size),
                     count, memset(r->records + bytes_for(spec, first), 0, bytes_for(spec, count)));
    return true;
}

static int64_t write_runs(const column *c, lk_cursor *row, FILE *out)
{
    size_t room = MIN(c->cache.threads, MOST_RUNS) * LK_RUN, size = c->cache.method->size;
    g_autofree char *vectors = g_malloc_n(room, size),
                    *records = g_malloc(bytes_for(c->spec, room));
    lk_stored_descriptor source = {};
    for (runs r = {c, vectors, records, room}; r.count == room && !ferror(out);) {
        for (r.count = 0; r.count < room && source.key.id < c->last_id; r.count++)
            if (!read_next(c, row, &source, vectors + r.count * size))
                return 0;
        lk_parallel(c->cache.threads, (r.count + LK_RUN - 1) / LK_RUN, encode_run, &r);
        fwrite(records, 1, bytes_for(c->spec, r.count), out);
    }
    return source.key.id;
}

static int64_t fill(const void *context, int64_t after, FILE *out)
{
    const column *c = context;
    g_autoptr(lk_cursor) row =
        lk_descriptors_from(c->cache.db, c->cache.method, MAX(after + 1, c->spec->first_id));
    return c->spec->encode_run ? write_runs(c, row, out) : write_rows(c, row, out);
}

lk_cached *lk_column_open(lk_cache cache, const lk_column_spec *spec)
{
    column c = {cache, spec,
                spec->last_id ? spec->last_id : lk_descriptor_last(cache.db, cache.method)};
    int64_t recipe[] = {spec->version, (int64_t)spec->size, spec->first_id};
    return lk_cache_obtain(cache, &(lk_cache_entry){spec->name, XXH3_64bits(recipe, sizeof recipe),
                                                    c.last_id, true, spec->unchecked, fill, &c});
}
