/* NumPy's .npy files: a signature, a version, the length of a Python dictionary that gives the
 * type, order and shape of the array, that dictionary, and the values. */
#include "vectors/format.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN);

#define SIGNATURE "\x93NUMPY"

enum {
    HEADER_LIMIT = 1 << 16,
    HEADER_ALIGNMENT = 64,
    BLOCK_BYTES = 1 << 20,
};

typedef struct {
    char *path;
    FILE *file;
    char type;   /* f, i, u or b */
    size_t size; /* of a value */
    bool swapped, by_column;
    size_t rows, width;
    off_t origin; /* of the values in the file */

    uint8_t *block; /* rows `first` to `first + held`, in the file's own order */
    size_t first, held, next;
} reader;

static char *read_header(FILE *file)
{
    char start[8];
    uint32_t length = 0;
    if (!fread(start, sizeof start, 1, file) || memcmp(start, SIGNATURE, strlen(SIGNATURE)) != 0 ||
        !fread(&length, start[6] == 1 ? 2 : 4, 1, file) || length > HEADER_LIMIT)
        return nullptr;
    g_autofree char *header = g_malloc0(length + 1);
    return fread(header, length, 1, file) ? g_steal_pointer(&header) : nullptr;
}

/* The groups of `pattern` in the header, from index 1; those that did not match are absent. */
static char **match(const char *header, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, nullptr);
    g_autoptr(GMatchInfo) found = nullptr;
    return g_regex_match(regex, header, 0, &found) ? g_match_info_fetch_all(found) : nullptr;
}

static bool parse_header(reader *npy, const char *header, lk_error *error)
{
    g_auto(GStrv) type = match(header, "'descr': *'([<>|=])(f[248]|[iu][1248]|b1)'");
    g_auto(GStrv) shape = match(header, "'shape': *\\((\\d{1,18})L?,(?: *(\\d{1,18})L?,?)? *\\)");
    g_auto(GStrv) by_column = match(header, "'fortran_order': *True");
    if (!type)
        return lk_fail(error, LK_ERROR_INPUT,
                       "%s does not hold plain real numbers; save it as float32", npy->path);
    if (!shape)
        return lk_fail(error, LK_ERROR_INPUT,
                       "%s is not a matrix; reshape it to have one vector a row", npy->path);
    npy->swapped = type[1][0] == '>';
    npy->type = type[2][0];
    npy->size = (size_t)(type[2][1] - '0');
    npy->by_column = by_column != nullptr;
    npy->rows = shape[2] ? g_ascii_strtoull(shape[1], nullptr, 10) : 1;
    npy->width = g_ascii_strtoull(shape[2] ? shape[2] : shape[1], nullptr, 10);
    return true;
}

static bool fail_short(const reader *npy, lk_error *error)
{
    return ferror(npy->file) ? lk_fail_errno(error, "cannot read %s", npy->path)
                             : lk_fail(error, LK_ERROR_INPUT, "%s is cut short", npy->path);
}

static bool start(reader *npy, lk_error *error)
{
    g_autofree char *header = read_header(npy->file);
    if (!header)
        return lk_fail(error, LK_ERROR_FOREIGN, "%s is not a NumPy array; write it with numpy.save",
                       npy->path);
    if (!parse_header(npy, header, error))
        return false;
    npy->origin = ftello(npy->file);
    struct stat status;
    bool whole = fstat(fileno(npy->file), &status) != 0 || !S_ISREG(status.st_mode) ||
                 (double)npy->rows * npy->width * npy->size <= status.st_size - npy->origin;
    return whole || fail_short(npy, error);
}

static void close_npy(void *state)
{
    reader *npy = state;
    fclose(npy->file);
    g_free(npy->block);
    g_free(npy->path);
    g_free(npy);
}

static void *open_npy(const char *path, size_t *width, lk_error *error)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        lk_set_errno(error, "cannot read %s", path);
        return nullptr;
    }
    reader *npy = g_new(reader, 1);
    *npy = (reader){.path = g_strdup(path), .file = file};
    if (start(npy, error))
        *width = npy->width;
    else
        g_clear_pointer(&npy, close_npy);
    return npy;
}

static bool read_block(reader *npy)
{
    size_t row_size = npy->width * npy->size;
    npy->first = npy->next;
    npy->held = MIN(npy->rows - npy->first, 1 + BLOCK_BYTES / row_size);
    npy->block = g_realloc(npy->block, npy->held * row_size);
    if (!npy->by_column)
        return fread(npy->block, npy->held * row_size, 1, npy->file);
    for (size_t i = 0, part = npy->held * npy->size; i < npy->width; i++) {
        off_t offset = npy->origin + (off_t)((i * npy->rows + npy->first) * npy->size);
        if (fseeko(npy->file, offset, SEEK_SET) ||
            !fread(npy->block + i * part, part, 1, npy->file))
            return false;
    }
    return true;
}

static float from_half(unsigned bits)
{
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    float magnitude = exponent == 31 ? NAN
                      : exponent     ? ldexpf((float)(1024 + fraction), exponent - 25)
                                     : ldexpf((float)fraction, -24);
    return bits >> 15 ? -magnitude : magnitude;
}

static float value_at(const reader *npy, const uint8_t *bytes)
{
    union {
        uint64_t bits;
        float f4;
        double f8;
    } value = {};
    int spare = 64 - 8 * (int)npy->size;
    memcpy(&value, bytes, npy->size);
    if (npy->swapped)
        value.bits = GUINT64_SWAP_LE_BE(value.bits) >> spare;
    if (npy->type == 'i')
        return (float)((int64_t)(value.bits << spare) >> spare);
    if (npy->type != 'f')
        return (float)value.bits;
    return npy->size == 8 ? (float)value.f8 : npy->size == 4 ? value.f4 : from_half(value.bits);
}

static lk_read next_npy(void *state, lk_vector_row *row, lk_error *error)
{
    reader *npy = state;
    if (npy->next == npy->rows)
        return LK_READ_END;
    if (npy->next == npy->first + npy->held && !read_block(npy)) {
        fail_short(npy, error);
        return LK_READ_FAILED;
    }
    size_t step = npy->size * (npy->by_column ? npy->held : 1);
    size_t skipped = (npy->next++ - npy->first) * (npy->by_column ? 1 : npy->width);
    const uint8_t *bytes = npy->block + skipped * npy->size;
    if (npy->type == 'f' && npy->size == sizeof(float) && step == npy->size && !npy->swapped)
        memcpy(row->values, bytes, npy->width * step);
    else
        for (size_t i = 0; i < npy->width; i++)
            row->values[i] = value_at(npy, bytes + i * step);
    return LK_READ_ROW;
}

static void append_header(GString *out, size_t count, size_t width)
{
    static const char start[] = SIGNATURE "\1\0";
    g_autofree char *header = g_strdup_printf(
        "{'descr': '<f4', 'fortran_order': False, 'shape': (%zu, %zu), }", count, width);
    uint16_t length = 2 * HEADER_ALIGNMENT - (sizeof start - 1) - sizeof length;
    g_string_append_len(out, start, sizeof start - 1);
    g_string_append_len(out, (const char *)&length, sizeof length);
    g_string_append_printf(out, "%-*s\n", length - 1, header);
}

static void append_row(GString *out, [[maybe_unused]] const char *name, const float *values,
                       size_t width)
{
    g_string_append_len(out, (const char *)values, (gssize)(width * sizeof *values));
}

const lk_vector_format lk_npy_format = {
    .extension = ".npy",
    .open = open_npy,
    .next = next_npy,
    .close = close_npy,
    .append_header = append_header,
    .append_row = append_row,
};
