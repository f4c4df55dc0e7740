#include "check.h"

#include "kernel/neural.h"

#include <math.h>
#include <string.h>

enum {
    MOST = 700
};

static float in[MOST], gain[MOST], bias[MOST], plain[MOST], ours[MOST];

static bool agree(size_t count)
{
    return memcmp((void *)plain, (void *)ours, count * sizeof *ours) == 0;
}

static void copy_input(void)
{
    memcpy(plain, in, sizeof in);
    memcpy(ours, in, sizeof in);
}

static void check_normalise(const lk_neural_kernels *k, size_t count)
{
    lk_neural_for(0)->normalise(in, count, 0.01F, (lk_affinity){gain, bias}, plain);
    k->normalise(in, count, 0.01F, (lk_affinity){gain, bias}, ours);
    expect(agree(count));
    double mean = 0, variance = 0;
    for (size_t i = 0; i < count; i++)
        mean += in[i] / (double)count;
    for (size_t i = 0; i < count; i++)
        variance += pow(in[i] - mean, 2) / (double)count;
    for (size_t i = 0; i < count; i++)
        expect(fabs(ours[i] - (in[i] - mean) / sqrt(variance + 0.01) * gain[i] - bias[i]) < 1e-5);
}

static void check_activate(const lk_neural_kernels *k, size_t count)
{
    const lk_swish gelu = {1.59501576F, 7.40112921e-2F, -7.03033579e-4F};
    copy_input();
    lk_neural_for(0)->activate(plain, count, gelu);
    k->activate(ours, count, gelu);
    expect(agree(MOST));
    for (size_t i = 0; i < count; i++)
        expect(fabs(ours[i] - in[i] * erfc(-in[i] / sqrt(2)) / 2) < 4e-5);
}

static void check_exponentiate(const lk_neural_kernels *k, size_t count)
{
    copy_input();
    plain[count] = ours[count] = -INFINITY;
    float divisor = k->exponentiate(ours, count + 1, 0.5F);
    expect(divisor == lk_neural_for(0)->exponentiate(plain, count + 1, 0.5F) && agree(MOST));
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += exp(in[i] / 2.0);
    for (size_t i = 0; i < count; i++)
        expect(fabs(ours[i] / divisor - exp(in[i] / 2.0) / total) < 1e-5);
    expect(ours[count] < 1e-15);
}

static void check_arithmetic(const lk_neural_kernels *k, size_t count)
{
    int32_t sums[MOST], excess[MOST];
    k->scale(in, count, 3, ours);
    k->multiply(gain, count, ours);
    k->add(bias, count, ours);
    for (size_t i = 0; i < count; i++) {
        expect(ours[i] == in[i] * 3 * gain[i] + bias[i]);
        excess[i] = (int32_t)random_below(1 << 30);
        sums[i] = excess[i] + (int32_t)in[i];
        plain[i] = truncf(in[i]) * 3;
    }
    k->finish_whole(sums, excess, 3, count, (lk_affinity){gain, bias}, ours);
    for (size_t i = 0; i < count; i++)
        expect(ours[i] == plain[i] * gain[i] + bias[i]);
    k->finish(in, count, (lk_affinity){gain, bias}, ours);
    for (size_t i = 0; i < count; i++)
        expect(ours[i] == in[i] * gain[i] + bias[i]);
}

static void check_halves(const lk_neural_kernels *k, size_t count)
{
    uint16_t halves[MOST];
    k->narrow(in, count, halves);
    k->widen(halves, count, ours);
    for (size_t i = 0; i < count; i++) {
        int exponent;
        float fraction = frexpf(in[i], &exponent);
        expect(ours[i] == ldexpf(rintf(fraction * 256), exponent - 8));
    }
    random_bytes(halves, sizeof halves);
    k->widen_half(halves, count, ours);
    for (size_t i = 0; i < count; i++) {
        int exponent = halves[i] >> 10 & 31, fraction = halves[i] & 1023;
        double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
        expect(exponent == 31 ? !isfinite(ours[i]) : ours[i] == (halves[i] >> 15 ? -size : size));
    }
}

/* An input and a weight, each in its own kind of byte, keep their dot product. */
static void check_quantise(const lk_neural_kernels *k, size_t count)
{
    const lk_levels levels = count % 2 ? (lk_levels){128, 127} : (lk_levels){64, 63};
    uint8_t inputs[MOST], again[MOST];
    int8_t weights[MOST];
    copy_input();
    float step = k->quantise(ours, count, levels, inputs);
    expect(step == lk_neural_for(0)->quantise(plain, count, levels, again));
    expect(memcmp(inputs, again, count) == 0);
    memcpy(plain, gain, sizeof gain);
    float other_step = k->quantise(plain, count, (lk_levels){0, 127}, (uint8_t *)weights);
    double before = 0, after = 0;
    for (size_t i = 0; i < count; i++) {
        before += (double)in[i] * gain[i];
        after += (double)ours[i] * plain[i];
        expect(fabs(inputs[i] - levels.zero - (double)ours[i] / step) < 0.501);
        expect(fabs(weights[i] - (double)plain[i] / other_step) < 0.501);
    }
    expect(fabs(before - after) < 1e-4 * step * (double)count + 1e-6);
}

void check_neural(int isa)
{
    static void (*const checks[])(const lk_neural_kernels *, size_t) = {
        check_normalise,  check_activate, check_exponentiate,
        check_arithmetic, check_halves,   check_quantise,
    };
    for (size_t count = 1; count < MOST; count += 1 + count / 5) {
        float reach = count % 3 ? 6 : 300;
        random_floats(in, MOST, -reach, reach);
        random_floats(gain, MOST, -1, 1);
        random_floats(bias, MOST, -1, 1);
        for (size_t n = 0; n < sizeof checks / sizeof *checks; n++)
            checks[n](lk_neural_for(isa), count);
    }
}
