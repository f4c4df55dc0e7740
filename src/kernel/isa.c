#include "kernel/isa.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define NAME(family, isa) #isa,
static const char *const names[] = {LK_EACH_ISA(NAME, )};

/* The tests here match the compiler flags in meson.build. */
static int best_supported(void)
{
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
        !__builtin_cpu_supports("fma"))
        return 0;
    if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl"))
        return 1;
    if (!__builtin_cpu_supports("avx512vnni") || !__builtin_cpu_supports("avx512vpopcntdq"))
        return 2;
#endif
    return sizeof names / sizeof *names - 1;
}

static int choose(void)
{
    int best = best_supported();
    const char *wanted = getenv("LIKENESS_KERNELS");
    for (int isa = 0; wanted && isa < best; isa++)
        if (strcmp(wanted, names[isa]) == 0)
            return isa;
    return best;
}

int lk_isa(void)
{
    static atomic_int chosen = -1;
    if (chosen < 0)
        chosen = choose();
    return chosen;
}

const char *lk_isa_name(int isa)
{
    return names[isa];
}
