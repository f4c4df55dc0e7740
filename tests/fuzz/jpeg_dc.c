/* Whatever the DC reader takes, libjpeg-turbo must take too and read the same. */
#include "../unit/jpeg_oracle.h"
#include "../unit/jpeg_samples.h"
#include "fuzz.h"

/* Random bytes never amount to a JPEG, so now and then a mutation starts over from a new one. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    if (seed % 64)
        return LLVMFuzzerMutate(data, size, room);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GBytes) file = make_jpeg(random_recipe(random, seed % 256 ? 40 : 160), seed);
    size = MIN(g_bytes_get_size(file), room);
    memcpy(data, g_bytes_get_data(file, nullptr), size);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(lk_dc_reader) reader = lk_dc_reader_new();
    lk_dc_image image;
    if (lk_dc_read(reader, data, size, &image) && !oracle_agrees(data, size, &image))
        abort();
    return 0;
}
