/* Any log gives sane facts, and the same ones wherever it is cut. */
#include "media/transcript.h"
#include "sample.h"

static const sample samples[] = {
    SAMPLE("[info] Input #0, mov, from 'file:/dev/stdin':\n[info]   Metadata:\n"
           "[info]     title           : A: b\n"
           "[info]     com.apple.quicktime.creationdate: 2019-07-04T09:30:00+0200\n"
           "[info]   Duration: 00:01:05.31, start: 0.0\n[info]   Chapters:\n"
           "[info]   Stream #0:0(und): Video: h264, yuv420p(tv, bt709), 64x48 [SAR 2:1], 30 fps\n"
           "[info]       displaymatrix: rotation of -90.00 degrees\n"
           "[info]   Stream #0:1: Audio: aac\n[info] Output #0\n[h264 @ 0x1] [error] no frame\n"),
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_from(samples, G_N_ELEMENTS(samples), data, size, room, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(lk_labels) labels = lk_labels_new();
    lk_transcript whole = {.labels = labels}, cut = whole;
    lk_transcript_add(&whole, (const char *)data, size);
    for (size_t n = 0; n < size; n++)
        lk_transcript_add(&cut, (const char *)data + n, 1);
    if (whole.size.width < 0 || whole.size.height < 0 || whole.size.width != cut.size.width ||
        !g_str_is_ascii(whole.complaint) || !g_str_equal(whole.complaint, cut.complaint))
        abort();
    return 0;
}
