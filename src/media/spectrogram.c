/* Frames of 25 ms under a Hann window, and triangular bands from 40 to 7,800 Hz that are evenly
 * spaced in mels, ln(1 + f / 700) (Davis and Mermelstein). */
#include "media/spectrogram.h"

#include <glib.h>
#include <math.h>

void lk_analyser_start(lk_analyser *analyser, int length)
{
    analyser->length = length;
    analyser->band_count = 0;
    for (int k = 0; k < LK_FFT_BINS; k++) {
        analyser->cosine[k] = (float)cos(2 * G_PI * k / LK_FFT_SIZE);
        analyser->sine[k] = (float)sin(2 * G_PI * k / LK_FFT_SIZE);
    }
    for (int n = 0; n < length; n++)
        analyser->taper[n] = 1;
}

static double mels(double hertz)
{
    return log1p(hertz / 700);
}

static void *make_mel_analyser(void *space)
{
    lk_analyser *a = space;
    lk_analyser_start(a, LK_FRAME_LENGTH);
    for (int n = 0; n < LK_FRAME_LENGTH; n++)
        a->taper[n] = (float)(0.5 - 0.5 * cos(2 * G_PI * (n + 1) / (LK_FRAME_LENGTH + 1)));
    a->band_count = LK_MEL_BANDS;
    double pitch = (mels(7800) - mels(40)) / (LK_MEL_BANDS + 1);
    for (int k = 1; k < LK_FFT_BINS; k++) {
        double place = (mels((double)k * LK_SAMPLE_RATE / LK_FFT_SIZE) - mels(40)) / pitch - 1;
        for (int b = 0; b < LK_MEL_BANDS; b++)
            if (fabs(place - b) < 1) {
                a->weights[b][k] = (float)(1 - fabs(place - b));
                a->bands[b].first = a->bands[b].first ? a->bands[b].first : k;
                a->bands[b].end = k + 1;
            }
    }
    return a;
}

const lk_analyser *lk_mel_analyser(void)
{
    static GOnce once = G_ONCE_INIT;
    static lk_analyser analyser;
    return g_once(&once, make_mel_analyser, &analyser);
}

void lk_cepstra(const lk_frame_row *power, int count, size_t frames, float floor,
                lk_frame_row out[LK_CEPSTRA])
{
    float basis[LK_CEPSTRA][LK_MOST_BANDS];
    for (int k = 0; k < LK_CEPSTRA; k++)
        for (int b = 0; b < count; b++)
            basis[k][b] =
                (float)(sqrt((k ? 2.0 : 1.0) / count) * cos(G_PI * k * (b + 0.5) / count));
    lk_spectrum()->cepstra(power, count, frames, floor, basis, out);
}

float lk_energies(const lk_frame_row *power, int count, size_t frames, lk_frame_row out)
{
    memset(out, 0, sizeof(lk_frame_row));
    for (int b = 0; b < count; b++)
        for (size_t f = 0; f < frames; f++)
            out[f] += power[b][f];
    float peak = 1e-12F;
    for (size_t f = 0; f < frames; f++)
        peak = MAX(peak, out[f]);
    return peak;
}
