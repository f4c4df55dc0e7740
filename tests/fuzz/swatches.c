/* Whatever reads as a list of colours must ask for shares that an image can have. */
#include "metric/swatch_list.h"
#include "sample.h"

static const sample samples[] = {
    SAMPLE("navy:60%,#fc0"),
    SAMPLE("Light Blue: 0.25 ; ff8800:.5,"),
    SAMPLE("red:70,white:70,black"),
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_from(samples, G_N_ELEMENTS(samples), data, size, room, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    size_t count;
    g_autofree lk_swatch *swatches = lk_read_swatches(text, &count, nullptr);
    for (size_t n = 0; swatches && n < count; n++)
        if (!(swatches[n].share >= 0 && swatches[n].share <= 1))
            abort();
    return 0;
}
