/* libFuzzer's interface, which it declares only for C++. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Every target defines this. It returns 0, and aborts on a wrong answer. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A target may define the first to make inputs of its own, and call the second for the usual
 * mutations. Both return the new size. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
