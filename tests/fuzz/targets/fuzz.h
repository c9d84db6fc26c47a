/* What libFuzzer calls and offers, and what the targets share. */
#ifndef SPVCACHE_TESTS_FUZZ_TARGETS_FUZZ_H
#define SPVCACHE_TESTS_FUZZ_TARGETS_FUZZ_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#pragma GCC visibility push(default)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
#pragma GCC visibility pop

/* A module's generator word, which the optimizer only copies, chooses the options of its job. */
enum { FUZZ_OPTIONS_WORD = 2 };

#define FUZZ_ASSERT(condition)                                                                     \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: false: %s\n", __FILE__, __LINE__, #condition), abort()))

/* Reads each byte, so that the sanitizer objects if any is out of bounds. */
static inline void fuzz_touch(const void *bytes, size_t size)
{
    const volatile uint8_t *each = bytes;
    for (size_t i = 0; i < size; i++)
        (void)each[i];
}

#endif
