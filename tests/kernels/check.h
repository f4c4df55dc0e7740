/* The kernel test needs only the C library, so that it cross-compiles and runs under an emulator.
 * Each family has a file with one function, listed here, that compares a variant with plain C. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#define EACH_FAMILY(X) \
    X(colour) \
    X(plane) \
    X(texture) \
    X(distance) \
    X(jpeg_walk) \
    X(resample) \
    X(product) \
    X(signs) \
    X(sweep) \
    X(stencil) \
    X(mix) \
    X(spectrum) \
    X(warp) \
    X(neural) \
    X(transport) \
    X(hamming) \
    X(sheets) \
    X(patch) \
    X(sift) \
    /* end of the list */
/* clang-format on */

#define DECLARE_CHECK(family) void check_##family(int isa);
EACH_FAMILY(DECLARE_CHECK)

/* Fails the running check, which goes on. */
#define expect(condition) expect_at(condition, #condition, __FILE__, __LINE__)
void expect_at(bool holds, const char *text, const char *file, int line);

/* Seeded afresh for each check. */
uint32_t random_below(uint32_t limit);
void random_bytes(void *out, size_t size);
void random_floats(float *out, size_t count, float low, float high);
