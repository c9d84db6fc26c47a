/* Memory and strings that last as long as the test's process. */
#include "tests/support/support.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Allocation {
    struct Allocation *previous;
    max_align_t data[];
} Allocation;

/* Keeps every allocation reachable, so that LeakSanitizer reports only the product's leaks. */
static Allocation *_Atomic newest;

void *test_alloc(size_t size)
{
    Allocation *allocation = calloc(1, sizeof *allocation + size);
    if (!allocation)
        abort();
    allocation->previous = atomic_exchange(&newest, allocation);
    return allocation->data;
}

char *test_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        abort();
    char *kept = memcpy(test_alloc((size_t)length + 1), text, (size_t)length);
    free(text);
    return kept;
}

bool test_contains(const char *text, const char *part)
{
    return text && strstr(text, part);
}

bool test_bytes_equal(TestBytes a, TestBytes b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}
