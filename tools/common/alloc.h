/* Allocation for the command's own small records. Without memory the command ends. */
#ifndef SPVCACHE_TOOLS_COMMON_ALLOC_H
#define SPVCACHE_TOOLS_COMMON_ALLOC_H

#include <stdarg.h>
#include <stddef.h>

/* Returns `memory`, the result of some allocation, unless it is NULL. */
__attribute__((returns_nonnull)) void *alloc_checked(void *memory);

/* A zeroed array. */
__attribute__((returns_nonnull)) void *alloc_array(size_t count, size_t size);

/* Makes room for one more item in an array of `count` that is NULL or only ever grew this way. */
__attribute__((returns_nonnull)) void *alloc_room(void *items, size_t count, size_t size);

/* A string of bytes that have no terminator. */
__attribute__((returns_nonnull)) char *alloc_text(const char *bytes, size_t size);

__attribute__((returns_nonnull, format(printf, 1, 2))) char *alloc_format(const char *format, ...);
__attribute__((returns_nonnull, format(printf, 1, 0))) char *alloc_vformat(const char *format,
                                                                           va_list arguments);

#endif
