/* The suite of failing allocations and system calls. */
#include "tests/inject/inject.h"

#include <malloc.h>

int main(void)
{
    /* Or each opening would clear megabytes for LMDB that it never touches. */
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
    return test_main("inject", TEST_CASES(optimizer_case(), store_case(), client_case(),
                                          layer_case(), recording_case()));
}
