#include "vectors/reader.h"

#include "base/arena.h"
#include "base/table.h"
#include "vectors/format.h"

#include <math.h>

struct lk_vector_reader {
    char *path, *names_path;
    const lk_vector_format *format;
    void *state;
    lk_table *names; /* NULL unless there is a file of them */
    size_t width, rows, first_number;
    bool ended;
};

lk_vector_batch lk_vector_batch_new(void)
{
    return (lk_vector_batch){g_array_new(FALSE, FALSE, sizeof(float)),
                             g_ptr_array_new_with_free_func(g_free),
                             g_array_new(FALSE, FALSE, sizeof(size_t))};
}

void lk_vector_batch_clear(lk_vector_batch *batch)
{
    g_array_unref(batch->values);
    g_ptr_array_unref(batch->names);
    g_array_unref(batch->lines);
}

static bool fail_empty(const lk_vector_reader *reader, lk_error *error)
{
    return lk_fail(error, LK_ERROR_INPUT, "%s holds no vectors%s", reader->path,
                   reader->format->named ? "; each line should be a name and then numbers" : "");
}

static size_t is_one_field(lk_fields row)
{
    return row.count == 1;
}

static bool start(lk_vector_reader *reader, lk_error *error)
{
    reader->state = reader->format->open(reader->path, &reader->width, error);
    if (!reader->state)
        return false;
    if (!reader->width)
        return fail_empty(reader, error);
    if (reader->width > LK_WIDTH_LIMIT)
        return lk_fail(error, LK_ERROR_LIMIT, "%s has %zu values a row; the limit is %d",
                       reader->path, reader->width, LK_WIDTH_LIMIT);
    if (reader->format->named || !g_file_test(reader->names_path, G_FILE_TEST_EXISTS))
        return true;
    reader->names = lk_table_open(reader->names_path, is_one_field, error);
    return reader->names != nullptr;
}

lk_vector_reader *lk_vector_reader_open(const char *path, lk_error *error)
{
    g_autoptr(lk_vector_reader) reader = g_new0(lk_vector_reader, 1);
    reader->path = g_strdup(path);
    reader->names_path = lk_names_path(path);
    reader->format = lk_vector_format_of(path);
    return start(reader, error) ? g_steal_pointer(&reader) : nullptr;
}

void lk_vector_reader_close(lk_vector_reader *reader)
{
    g_clear_pointer(&reader->state, reader->format->close);
    g_clear_pointer(&reader->names, lk_table_close);
    g_free(reader->names_path);
    g_free(reader->path);
    g_free(reader);
}

size_t lk_vector_reader_width(const lk_vector_reader *reader)
{
    return reader->width;
}

void lk_vector_reader_number_from(lk_vector_reader *reader, size_t first)
{
    reader->first_number = first;
}

bool lk_vector_blame(const char *path, const lk_vector_batch *batch, size_t row, lk_error *error)
{
    size_t line = g_array_index(batch->lines, size_t, row);
    return line ? lk_fail_within(error, "%s:%zu", path, line)
                : lk_fail_within(error, "%s: row %s", path, (char *)batch->names->pdata[row]);
}

bool lk_check_values(const float *values, size_t count, lk_error *error)
{
    unsigned sound = 0;
    for (size_t i = 0; i < count; i++)
        sound += fabsf(values[i]) <= LK_LARGEST_VALUE;
    if (sound == count)
        return true;
    size_t i = 0;
    while (fabsf(values[i]) <= LK_LARGEST_VALUE)
        i++;
    return isnan(values[i])
               ? lk_fail(error, LK_ERROR_INPUT,
                         "value %zu is NaN, infinite or missing; mend or drop the row", i + 1)
               : lk_fail(error, LK_ERROR_LIMIT,
                         "value %zu is past the limit of 1e15; scale the vectors down", i + 1);
}

/* Moves on in the file of names, which must end exactly when the rows do. */
static bool keep_step(lk_vector_reader *reader, lk_error *error)
{
    if (!reader->names || lk_table_next(reader->names) != reader->ended)
        return !reader->names || lk_table_ok(reader->names, error);
    return lk_table_ok(reader->names, error) &&
           lk_fail(error, LK_ERROR_INPUT, "%s has %s names than %s has rows; mend or remove it",
                   reader->names_path, reader->ended ? "more" : "fewer", reader->path);
}

static char *name_of(lk_vector_reader *reader, const lk_vector_row *row)
{
    if (reader->names)
        return lk_table_join(reader->names, 0, lk_table_fields(reader->names).count - 1);
    return row->name ? g_strdup(row->name)
                     : g_strdup_printf("%zu", reader->first_number + reader->rows);
}

static bool add_row(lk_vector_reader *reader, lk_vector_batch *batch, lk_error *error)
{
    size_t n = batch->names->len;
    if ((n + 1) * reader->width > G_MAXINT)
        return lk_fail(error, LK_ERROR_LIMIT, "%s has over 2^31 values; split it", reader->path);
    g_array_set_size(batch->values, (n + 1) * reader->width);
    lk_vector_row row = {.values = &g_array_index(batch->values, float, n * reader->width)};
    lk_read read = reader->format->next(reader->state, &row, error);
    reader->ended = read == LK_READ_END;
    if (read == LK_READ_FAILED || !keep_step(reader, error))
        return false;
    if (reader->ended)
        return reader->rows > 0 || fail_empty(reader, error);

    char *name = name_of(reader, &row);
    g_ptr_array_add(batch->names, name);
    g_array_append_val(batch->lines, row.line);
    reader->rows++;
    bool sound = *name ? lk_check_values(row.values, reader->width, error)
                       : lk_fail(error, LK_ERROR_INPUT, "this row has no name");
    return sound || lk_vector_blame(reader->path, batch, n, error);
}

bool lk_vector_reader_fill(lk_vector_reader *reader, lk_vector_batch *batch, size_t most,
                           lk_error *error)
{
    g_ptr_array_set_size(batch->names, 0);
    g_array_set_size(batch->lines, 0);
    while (!reader->ended && batch->names->len < most)
        if (!add_row(reader, batch, error))
            return false;
    g_array_set_size(batch->values, batch->names->len * reader->width);
    return true;
}

lk_vectors *lk_read_vectors(const char *file, lk_error *error)
{
    g_autoptr(lk_vector_reader) reader = lk_vector_reader_open(file, error);
    g_auto(lk_vector_batch) all = lk_vector_batch_new();
    if (!reader || !lk_vector_reader_fill(reader, &all, SIZE_MAX, error))
        return nullptr;
    lk_vectors *vectors = lk_arena_new(sizeof *vectors);
    char **names = lk_arena_keep(vectors, g_ptr_array_steal(all.names, &vectors->count));
    for (size_t n = 0; n < vectors->count; n++)
        lk_arena_keep(vectors, names[n]);
    vectors->names = (const char *const *)names;
    vectors->values = lk_arena_keep(vectors, g_array_steal(all.values, nullptr));
    vectors->dimensions = reader->width;
    return vectors;
}

void lk_vectors_free(lk_vectors *vectors)
{
    lk_arena_free(vectors);
}
