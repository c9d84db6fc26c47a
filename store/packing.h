/*
 * Compression of modules, without loss for any bytes, in a form that suits every machine.
 * docs/formats.md has the format.
 */
#ifndef SPVCACHE_STORE_PACKING_H
#define SPVCACHE_STORE_PACKING_H

#include "store/store.h"

#include <zstd.h>

typedef enum Packing {
    PACKING_FAST,  /* quick to unpack: for results, which a hit waits for */
    PACKING_SMALL, /* for originals */
} Packing;

/* Memory that is used again and again. All zero is empty. */
typedef struct Scratch {
    uint8_t *data;
    size_t capacity;
} Scratch;

/* Room for `size` bytes, in place of what it held. NULL without memory. */
uint8_t *scratch_reserve(Scratch *scratch, size_t size);
void scratch_free(Scratch *scratch);

/* One for each thread; it starts as zeros. What a call gives is good until the next. */
typedef struct Packer {
    Scratch filtered;
    Scratch output;
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
} Packer;

/* `data` is NULL without memory. */
StoreBytes packer_pack(Packer *packer, Packing packing, StoreBytes module);

/* 0, ENOMEM, or EBADMSG unless `packed`, which may be anything, holds a module of `size` bytes. */
int packer_unpack(Packer *packer, Packing packing, StoreBytes packed, size_t size,
                  StoreBytes *module);

void packer_free(Packer *packer);

#endif
