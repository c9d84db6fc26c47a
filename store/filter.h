/* Makes SPIR-V compress well, without loss for any bytes. docs/formats.md has the format. */
#ifndef SPVCACHE_STORE_FILTER_H
#define SPVCACHE_STORE_FILTER_H

#include "base/bytes.h"

/* The most that a module of `size` bytes can become. */
typedef enum FilterForm {
    FILTER_PLAIN,   /* for recordings, whose large blocks compress well as they are */
    FILTER_COMPACT, /* for a module by itself: text and first words take fewer bytes */
} FilterForm;

size_t filter_bound(size_t size);

/* Returns how many bytes it wrote. */
size_t filter_apply(FilterForm form, BorrowedBytes module, uint8_t *filtered);

/* Returns how many bytes it read, which even of nonsense is at most filter_bound(size). */
size_t filter_undo(FilterForm form, const uint8_t *filtered, uint8_t *out, size_t size);

#endif
