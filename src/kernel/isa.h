/* Kernels are hot loops, written once and compiled for each instruction set.
 *
 * A family of kernels is a header with a struct of function pointers and LK_DECLARE_KERNELS, and a
 * source file that fills the struct under LK_DEFINE_KERNELS. Callers write
 * `lk_distance()->l1(...)` and get the best variant this CPU runs.
 *
 * Every variant gives the same bits, so an index means the same on every machine: sums are spread
 * over LK_LANES accumulators whatever the register width, and nothing is fused or reassociated.
 * Kernels use the C library alone, which lets their test run under an emulator. */
#pragma once

enum {
    LK_LANES = 16
};

#if defined(__x86_64__)
#define LK_EACH_ISA(X, family) X(family, plain) X(family, avx2) X(family, avx512) X(family, vnni)
#elif defined(__aarch64__)
#define LK_EACH_ISA(X, family) X(family, plain) X(family, neon)
#else
#define LK_EACH_ISA(X, family) X(family, plain)
#endif

/* Instruction sets are numbered from 0, plain C, and a CPU that runs one runs all before it.
 * This is the last that runs here, or the one named by $LIKENESS_KERNELS if that is earlier. */
int lk_isa(void);
const char *lk_isa_name(int isa);

#define LK_VARIANT(family, isa) lk_##family##_##isa
#define LK_VARIANT_EXTERN(family, isa) extern const lk_##family##_kernels LK_VARIANT(family, isa);
#define LK_VARIANT_ADDRESS(family, isa) &LK_VARIANT(family, isa),

/* After `lk_FAMILY_kernels`, declares lk_FAMILY() and, for tests, lk_FAMILY_for(isa). */
#define LK_DECLARE_KERNELS(family)                                        \
    LK_EACH_ISA(LK_VARIANT_EXTERN, family)                                \
    static inline const lk_##family##_kernels *lk_##family##_for(int isa) \
    {                                                                     \
        static const lk_##family##_kernels *const all[] = {               \
            LK_EACH_ISA(LK_VARIANT_ADDRESS, family)};                     \
        return all[isa];                                                  \
    }                                                                     \
    static inline const lk_##family##_kernels *lk_##family(void)          \
    {                                                                     \
        return lk_##family##_for(lk_isa());                               \
    }

/* `LK_DEFINE_KERNELS(family) = {...};` defines the variant that the build names in LK_ISA. */
#define LK_DEFINE_KERNELS(family) LK_DEFINE_VARIANT(family, LK_ISA)
#define LK_DEFINE_VARIANT(family, isa) const lk_##family##_kernels LK_VARIANT(family, isa)
