/* Runs every family's check on every instruction set this CPU has, and reports in TAP. */
#include "check.h"

#include "kernel/isa.h"

#include <stdio.h>

static uint64_t state;
static int failures;

void expect_at(bool holds, const char *text, const char *file, int line)
{
    if (!holds && failures++ < 5)
        printf("# %s:%d: %s\n", file, line, text);
}

uint32_t random_below(uint32_t limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((state >> 32) * limit >> 32);
}

void random_bytes(void *out, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)out)[i] = (uint8_t)random_below(256);
}

void random_floats(float *out, size_t count, float low, float high)
{
    for (size_t i = 0; i < count; i++)
        out[i] = low + (high - low) * (float)random_below(1 << 24) / (1 << 24);
}

int main(void)
{
#define ENTRY(family) {#family, check_##family},
    static const struct {
        const char *name;
        void (*check)(int isa);
    } families[] = {EACH_FAMILY(ENTRY)};

    int count = 0, failed = 0;
    for (size_t f = 0; f < sizeof families / sizeof *families; f++)
        for (int isa = 0; isa <= lk_isa(); isa++) {
            state = f;
            failures = 0;
            families[f].check(isa);
            failed += failures > 0;
            printf("%s %d - %s, %s\n", failures ? "not ok" : "ok", ++count, families[f].name,
                   lk_isa_name(isa));
        }
    printf("1..%d\n", count);
    return failed > 0;
}
