/* The .fvecs files of the TEXMEX corpus: each row is its length as a 32-bit integer, then that many
 * floats, all little-endian. */
#include "vectors/format.h"

#include <stdint.h>
#include <stdio.h>

static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN);

typedef struct {
    char *path;
    FILE *file;
    uint32_t width;
    size_t row;
} reader;

static void *open_fvecs(const char *path, size_t *width, lk_error *error)
{
    reader fvecs = {.file = fopen(path, "re")};
    if (!fvecs.file) {
        lk_set_errno(error, "cannot read %s", path);
        return nullptr;
    }
    fvecs.path = g_strdup(path);
    *width = fread(&fvecs.width, sizeof fvecs.width, 1, fvecs.file) ? fvecs.width : 0;
    return g_memdup2(&fvecs, sizeof fvecs);
}

static void close_fvecs(void *state)
{
    reader *fvecs = state;
    fclose(fvecs->file);
    g_free(fvecs->path);
    g_free(fvecs);
}

static lk_read next_fvecs(void *state, lk_vector_row *row, lk_error *error)
{
    reader *fvecs = state;
    uint32_t width = fvecs->width;
    bool ended = fvecs->row > 0 && !fread(&width, 1, sizeof width, fvecs->file);
    if (width == fvecs->width && fread(row->values, sizeof(float), width, fvecs->file) == width) {
        fvecs->row++;
        return LK_READ_ROW;
    }
    if (ferror(fvecs->file))
        lk_set_errno(error, "cannot read %s", fvecs->path);
    else if (ended)
        return LK_READ_END;
    else if (width == fvecs->width)
        lk_set_error(error, LK_ERROR_INPUT, "%s: row %zu is cut short", fvecs->path, fvecs->row);
    else
        lk_set_error(error, LK_ERROR_INPUT, "%s: row %zu has %u values where others have %u",
                     fvecs->path, fvecs->row, width, fvecs->width);
    return LK_READ_FAILED;
}

static void append_row(GString *out, [[maybe_unused]] const char *name, const float *values,
                       size_t width)
{
    g_string_append_len(out, (const char *)&(uint32_t){(uint32_t)width}, sizeof(uint32_t));
    g_string_append_len(out, (const char *)values, (gssize)(width * sizeof *values));
}

const lk_vector_format lk_fvecs_format = {
    .extension = ".fvecs",
    .open = open_fvecs,
    .next = next_fvecs,
    .close = close_fvecs,
    .append_row = append_row,
};
