/* Allocation that ends the command when it fails. */
#include "tools/common/alloc.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

void *alloc_checked(void *memory)
{
    if (!memory) {
        fputs("spvcache: out of memory\n", stderr);
        _Exit(EXIT_FAILURE);
    }
    return memory;
}

void *alloc_array(size_t count, size_t size)
{
    return alloc_checked(calloc(count ? count : 1, size));
}

/* The capacity is the next power of two, so it need not be kept. */
void *alloc_room(void *items, size_t count, size_t size)
{
    bool is_full = !items || (count & (count - 1)) == 0;
    return is_full ? alloc_checked(realloc(items, (count ? 2 * count : 1) * size)) : items;
}

char *alloc_vformat(const char *format, va_list arguments)
{
    char *text = NULL;
    return alloc_checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *alloc_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = alloc_vformat(format, arguments);
    va_end(arguments);
    return text;
}

char *alloc_text(const char *bytes, size_t size)
{
    return alloc_format("%.*s", (int)size, size > 0 ? bytes : "");
}
