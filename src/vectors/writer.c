#include "vectors/writer.h"

#include "base/outfile.h"
#include "base/table.h"
#include "vectors/format.h"

struct lk_vector_writer {
    const lk_vector_format *format;
    lk_outfile *file;
    GString *pending;
    size_t width, rows;
    char *names_path;
    GString *names; /* for a format that holds none */
    bool numbered;  /* every name so far is its row's number */
};

lk_vector_writer *lk_vector_writer_open(const char *path, size_t count, size_t width,
                                        lk_error *error)
{
    lk_vector_writer writer = {.file = lk_outfile_open(path, error), .width = width};
    if (!writer.file)
        return nullptr;
    writer.format = lk_vector_format_of(path);
    writer.pending = g_string_new(nullptr);
    writer.names_path = lk_names_path(path);
    writer.names = g_string_new(nullptr);
    writer.numbered = true;
    if (writer.format->append_header)
        writer.format->append_header(writer.pending, count, width);
    return g_memdup2(&writer, sizeof writer);
}

void lk_vector_writer_close(lk_vector_writer *writer)
{
    lk_outfile_close(writer->file);
    g_string_free(writer->pending, TRUE);
    g_string_free(writer->names, TRUE);
    g_free(writer->names_path);
    g_free(writer);
}

void lk_vector_writer_add(lk_vector_writer *writer, const char *name, const float *values)
{
    writer->format->append_row(writer->pending, name, values, writer->width);
    lk_outfile_write(writer->file, writer->pending->str, writer->pending->len);
    g_string_truncate(writer->pending, 0);
    if (writer->format->named)
        return;
    char number[24];
    g_snprintf(number, sizeof number, "%zu", writer->rows++);
    writer->numbered &= g_str_equal(name, number);
    lk_append_field(writer->names, name, false);
    g_string_append_c(writer->names, '\n');
}

bool lk_vector_writer_commit(lk_vector_writer *writer, lk_error *error)
{
    /* Names left by an earlier export would be taken for these rows'. */
    bool needs_names = !writer->format->named &&
                       (!writer->numbered || g_file_test(writer->names_path, G_FILE_TEST_EXISTS));
    return lk_outfile_commit(writer->file, error) &&
           (!needs_names || lk_write_file(writer->names_path, writer->names, error));
}
