#include "cli/dropin/opt/host.h"

#include "tools/common/output.h"
#include "tools/common/streams.h"

#include <malloc.h>

/* Mapping and unmapping each of the optimizer's tables is a noticeable part of so short a life. */
static void keep_memory_in_one_heap(void)
{
#ifdef M_TOP_PAD
    enum { HEAP_BYTES = 32 << 20 };
    mallopt(M_MMAP_THRESHOLD, HEAP_BYTES);
    mallopt(M_TOP_PAD, HEAP_BYTES);
#endif
}

void host_prepare(void)
{
    keep_memory_in_one_heap();
    streams_prepare();
}

bool host_save(const char *path, const void *bytes, size_t size)
{
    return output_save(path, bytes, size);
}

bool host_finish(void)
{
    return streams_finish();
}
