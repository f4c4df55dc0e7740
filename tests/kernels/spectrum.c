#include "check.h"

#include "kernel/spectrum.h"

#include <math.h>
#include <string.h>

enum {
    LENGTH = 400,
    HOP = 160,
    BANDS = 5,
};

static void make_analyser(lk_analyser *a)
{
    a->length = LENGTH;
    a->band_count = BANDS;
    random_floats(a->taper, LENGTH, 0, 1);
    for (int k = 0; k < LK_FFT_BINS; k++) {
        a->cosine[k] = (float)cos(2 * M_PI * k / LK_FFT_SIZE);
        a->sine[k] = (float)sin(2 * M_PI * k / LK_FFT_SIZE);
    }
    for (int b = 0; b < BANDS; b++) {
        a->bands[b].first = 63 * b;
        a->bands[b].end = 63 * b + 4;
        random_floats(a->weights[b], LK_FFT_BINS, 0.5F, 1);
    }
}

static double band_by_definition(const lk_analyser *a, const float *frame, int band)
{
    double power = 0;
    for (int k = a->bands[band].first; k < a->bands[band].end; k++) {
        double re = 0, im = 0;
        for (int n = 0; n < LENGTH; n++) {
            re += frame[n] * a->taper[n] * cos(2 * M_PI * k * n / LK_FFT_SIZE);
            im += frame[n] * a->taper[n] * sin(2 * M_PI * k * n / LK_FFT_SIZE);
        }
        power += a->weights[band][k] * (re * re + im * im);
    }
    return power;
}

static void check_cepstra(int isa, const lk_frame_row *power)
{
    static float basis[LK_CEPSTRA][LK_MOST_BANDS];
    static lk_frame_row ours[LK_CEPSTRA], plain[LK_CEPSTRA];
    random_floats((float *)basis, sizeof basis / sizeof(float), -1, 1);
    lk_spectrum_for(isa)->cepstra(power, BANDS, LK_LANES + 1, 0.5F, basis, ours);
    lk_spectrum_for(0)->cepstra(power, BANDS, LK_LANES + 1, 0.5F, basis, plain);
    for (int k = 0; k < LK_CEPSTRA; k++)
        for (int f = 0; f <= LK_LANES; f++) {
            double sum = 0;
            for (int b = 0; b < BANDS; b++)
                sum += basis[k][b] * log(power[b][f] + 0.5);
            expect(ours[k][f] == plain[k][f] && fabs(ours[k][f] - sum) < 1e-4);
        }
}

void check_spectrum(int isa)
{
    static lk_analyser analyser;
    static float samples[(LK_LANES - 1) * HOP + LENGTH];
    static lk_frame_row ours[BANDS], plain[BANDS];
    make_analyser(&analyser);
    random_floats(samples, sizeof samples / sizeof *samples, -1, 1);
    lk_spectrum_for(isa)->bands(&analyser, samples, HOP, ours, 1);
    lk_spectrum_for(0)->bands(&analyser, samples, HOP, plain, 1);
    for (size_t f = 0; f < LK_LANES; f++)
        for (int b = 0; b < BANDS; b++) {
            double power = band_by_definition(&analyser, samples + f * HOP, b);
            expect(ours[b][1 + f] == plain[b][1 + f] && fabs(ours[b][1 + f] / power - 1) < 1e-4);
        }
    check_cepstra(isa, ours);
}
