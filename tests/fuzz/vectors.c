/* Whatever reads as vectors must come back the same from each text format. The first byte of an
 * input picks the format of the rest. */
#include "sample.h"
#include "vectors/writer.h"

static const sample samples[] = {
    SAMPLE("\0Title 1\nname a b\n005 1.5 -2e3\r\nmy photo 0.123456789 7\n\"a \"\"2\" .5 +1.\n"),
    SAMPLE("\0\xEF\xBB\xBF;0;1\na;1,5;2;;\n\"b\nc\";\"3,25\";4\n"),
    SAMPLE("\0\xFF\xFE"
           "a\0\t\0"
           "1\0\n\0"),
    SAMPLE(
        "\1\x93NUMPY\1\0\x39\0{'descr': '>f2', 'fortran_order': True, 'shape': (2, 2)}\nabcdefgh"),
    SAMPLE("\2\1\0\0\0abcA\1\0\0\0defA"),
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_from(samples, G_N_ELEMENTS(samples), data, size, room, seed);
}

static bool survives(const lk_vectors *v, const char *name)
{
    g_autofree char *path = scratch_path(name);
    g_autoptr(lk_vector_writer) writer =
        lk_vector_writer_open(path, v->count, v->dimensions, nullptr);
    for (size_t n = 0; n < v->count; n++)
        lk_vector_writer_add(writer, v->names[n], v->values + n * v->dimensions);
    lk_vectors *back =
        lk_vector_writer_commit(writer, nullptr) ? lk_read_vectors(path, nullptr) : nullptr;
    unlink(path);
    bool same = back && back->count == v->count && back->dimensions == v->dimensions &&
                memcmp((const void *)back->values, (const void *)v->values,
                       v->count * v->dimensions * sizeof(float)) == 0;
    for (size_t n = 0; same && n < v->count; n++)
        same = g_str_equal(back->names[n], v->names[n]);
    lk_vectors_free(back);
    return same;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"in.txt", "in.npy", "in.fvecs"};
    if (!size)
        return 0;
    g_autofree char *path = write_scratch(names[data[0] % 3], data + 1, size - 1);
    lk_vectors *vectors = lk_read_vectors(path, nullptr);
    unlink(path);
    if (vectors && !(survives(vectors, "out.txt") && survives(vectors, "out.csv")))
        abort();
    lk_vectors_free(vectors);
    return 0;
}
