/* Any first bytes, under any name, are of a known format or of none. */
#include "media/format.h"
#include "sample.h"

static const sample samples[] = {
    SAMPLE("\0\0\0\x1c"
           "ftypmif1\0\0\0\0miafavifheic/a.heic"),
    SAMPLE("\x1a\x45\xdf\xa3\x9f\x42\x82\x84webm"),
    SAMPLE("ID3\x04\0\0\0\0\0\x02..\xff\xfb\x90\0/b.MP3"),
    SAMPLE("RIFF\0\0\0\0WAVEfmt "),
    SAMPLE("OggS\0\x02......................\x01vorbis"),
    SAMPLE("P6 # a\n1 1 255/.obj"),
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_from(samples, G_N_ELEMENTS(samples), data, size, room, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree uint8_t *head = g_malloc0(LK_HEAD_SIZE);
    memcpy(head, data, MIN(size, LK_HEAD_SIZE));
    const uint8_t *zero = memrchr(data, 0, size), *name = zero ? zero + 1 : data;
    g_autofree char *path = g_strndup((const char *)name, (size_t)(data + size - name));
    lk_format format = lk_format_of(head, path);
    if (format >= LK_FORMAT_COUNT || lk_format_named(path) >= LK_FORMAT_COUNT ||
        (format && !lk_format_info(format)->name))
        abort();
    return 0;
}
