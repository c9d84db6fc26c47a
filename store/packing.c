/* The filter, then LZ4 or zstd. */
#include "store/packing.h"

#include "store/filter.h"

#include <errno.h>
#include <lz4.h>
#include <stdlib.h>

enum {
    LARGEST_MODULE = 256 << 20,
    ZSTD_LEVEL = 1, /* after the filter, higher ones gain little */
    /* Below this, building zstd's tables takes as long as optimizing, and saves about 100 bytes. */
    SMALLEST_FOR_ZSTD = 6 << 10,
};

uint8_t *scratch_reserve(Scratch *scratch, size_t size)
{
    if (!scratch->data || size > scratch->capacity) {
        free(scratch->data);
        scratch->data = malloc(size + 1);
        scratch->capacity = size;
    }
    return scratch->data;
}

void scratch_free(Scratch *scratch)
{
    free(scratch->data);
    *scratch = (Scratch){0};
}

/* ---- The compressors. Their sizes are SIZE_MAX on failure. ---- */

static size_t compress(Packer *packer, Packing packing, StoreBytes in)
{
    size_t room =
        packing == PACKING_FAST ? LZ4_COMPRESSBOUND(in.size) : ZSTD_compressBound(in.size);
    uint8_t *out = scratch_reserve(&packer->output, room);
    if (!out) {
        return SIZE_MAX;
    }
    if (packing == PACKING_FAST) {
        return (size_t)LZ4_compress_default(in.data, (char *)out, (int)in.size, (int)room);
    }
    if (!packer->compressor && !(packer->compressor = ZSTD_createCCtx())) {
        return SIZE_MAX;
    }
    size_t size = ZSTD_compressCCtx(packer->compressor, out, room, in.data, in.size, ZSTD_LEVEL);
    return ZSTD_isError(size) ? SIZE_MAX : size;
}

static size_t decompress(Packer *packer, Packing packing, StoreBytes in, size_t room)
{
    uint8_t *out = packer->filtered.data;
    if (packing == PACKING_FAST) {
        int size = LZ4_decompress_safe(in.data, (char *)out, (int)in.size, (int)room);
        return size < 0 ? SIZE_MAX : (size_t)size;
    }
    size_t size = ZSTD_decompressDCtx(packer->decompressor, out, room, in.data, in.size);
    return ZSTD_isError(size) ? SIZE_MAX : size;
}

static Packing packing_for(Packing wanted, size_t size)
{
    return size < SMALLEST_FOR_ZSTD ? PACKING_FAST : wanted;
}

StoreBytes packer_pack(Packer *packer, Packing packing, StoreBytes module)
{
    if (module.size > LARGEST_MODULE ||
        !scratch_reserve(&packer->filtered, filter_bound(module.size))) {
        return (StoreBytes){0};
    }
    StoreBytes filtered = {packer->filtered.data,
                           filter_apply(FILTER_COMPACT, module, packer->filtered.data)};
    size_t size = compress(packer, packing_for(packing, module.size), filtered);
    return size == SIZE_MAX ? (StoreBytes){0} : (StoreBytes){packer->output.data, size};
}

int packer_unpack(Packer *packer, Packing packing, StoreBytes packed, size_t size,
                  StoreBytes *module)
{
    if (size > LARGEST_MODULE || packed.size > 2 * LARGEST_MODULE) {
        return EBADMSG;
    }
    packing = packing_for(packing, size);
    if (packing == PACKING_SMALL && !packer->decompressor &&
        !(packer->decompressor = ZSTD_createDCtx())) {
        return ENOMEM;
    }
    if (!scratch_reserve(&packer->filtered, filter_bound(size)) ||
        !scratch_reserve(&packer->output, size)) {
        return ENOMEM;
    }
    size_t filtered = decompress(packer, packing, packed, filter_bound(size));
    if (filtered == SIZE_MAX ||
        filter_undo(FILTER_COMPACT, packer->filtered.data, packer->output.data, size) != filtered) {
        return EBADMSG;
    }
    *module = (StoreBytes){packer->output.data, size};
    return 0;
}

void packer_free(Packer *packer)
{
    scratch_free(&packer->filtered);
    scratch_free(&packer->output);
    ZSTD_freeCCtx(packer->compressor);
    ZSTD_freeDCtx(packer->decompressor);
    *packer = (Packer){0};
}
