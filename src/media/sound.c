#include "media/sound.h"

#include "media/ffmpeg.h"
#include "media/waveform.h"

enum {
    STEP = LK_WINDOW_FRAMES / 2,     /* frames from one window to the next */
    BLOCK = LK_LANES * LK_FRAME_HOP, /* samples that are analysed at a time */
    OVERHANG = LK_FRAME_LENGTH - LK_FRAME_HOP,
};

constexpr float silence = 1e-4F; /* the energy of a frame at about -80 dB */

typedef struct {
    const lk_sink *sink;
    lk_spectrogram window;
    size_t start;                    /* the window's first frame */
    bool given;                      /* some window has been */
    float samples[OVERHANG + BLOCK]; /* those kept from the block before, which start as zeros */
    lk_waveform waveform;
} listener;

/* Silence sounds like all other silence, so it is a part only if there is nothing else. */
static bool give_window(listener *l, bool last, lk_error *error)
{
    lk_frame_row energies;
    if (lk_energies(l->window.power, LK_MEL_BANDS, l->window.frames, energies) < silence &&
        (l->given || !last))
        return true;
    l->given = true;
    l->window.whole = last && !l->start;
    lk_part part = {LK_KIND_SOUND, (float)l->start / LK_FRAME_RATE, .body = &l->window};
    return l->sink->take(l->sink->context, &part, error);
}

static void slide(listener *l)
{
    for (int b = 0; b < LK_MEL_BANDS; b++)
        memcpy(l->window.power[b], l->window.power[b] + STEP, STEP * sizeof(float));
    l->window.frames = STEP;
    l->start += STEP;
}

static void analyse(listener *l, const int16_t *block, size_t count)
{
    memcpy(l->samples, l->samples + BLOCK, OVERHANG * sizeof(float));
    for (size_t n = 0; n < BLOCK; n++)
        l->samples[OVERHANG + n] = (float)GINT16_FROM_LE(block[n]) / 32768;
    lk_spectrum()->bands(lk_mel_analyser(), l->samples, LK_FRAME_HOP, l->window.power,
                         l->window.frames);
    for (size_t heard = 0; heard < count; heard += LK_FRAME_HOP, l->window.frames++) {
        float energy = 0;
        for (int b = 0; b < LK_MEL_BANDS; b++)
            energy += l->window.power[b][l->window.frames];
        lk_waveform_add(&l->waveform, energy);
    }
}

/* Codecs give short frames, and it is cheaper for ffmpeg to convert and write long ones. */
static const char filters[] = "asetnsamples=8192:p=0,"
                              "aresample=" G_STRINGIFY(LK_SAMPLE_RATE) ":filter_size=16:tsf=s16p";

bool lk_decode_sound(lk_reader *reader, const lk_sink *sink, lk_facts *facts, lk_error *error)
{
    const char *output[] = {"-map", "0:a:0", "-af", filters, "-ac", "1", "-f", "s16le", nullptr};
    g_autoptr(lk_ffmpeg) run = lk_ffmpeg_start(lk_reader_opened(reader), sink, facts,
                                               (const char *[]){nullptr}, output, error);
    if (!run)
        return false;
    g_autofree listener *l = g_new0(listener, 1);
    l->sink = sink;
    size_t total = 0;
    for (size_t count = BLOCK; count == BLOCK; total += count) {
        int16_t block[BLOCK] = {};
        count = lk_ffmpeg_read(run, block, sizeof block) / sizeof *block;
        if (count && l->window.frames == LK_WINDOW_FRAMES) {
            if (!give_window(l, false, error))
                return false;
            slide(l);
        }
        if (count)
            analyse(l, block, count);
    }
    facts->preview = lk_waveform_draw(&l->waveform);
    return lk_ffmpeg_finish(run, (double)total / LK_SAMPLE_RATE, error) &&
           give_window(l, true, error);
}
