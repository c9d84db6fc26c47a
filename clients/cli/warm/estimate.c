/* Works out how large a cache the run needs: roughly beforehand, and from samples at the cap. */
#include "clients/cli/common/alloc.h"
#include "clients/cli/common/text.h"
#include "clients/cli/warm/stages.h"
#include "clients/lib/stage.h"

#include <inttypes.h>
#include <unistd.h>

enum { SAMPLED_MODULES = 256, SAMPLED_PIPELINES = 4096, MIB = 1 << 20, GIB = 1 << 30 };

/* A module is up to four times its entry, and is stored with its result. */
enum { MOST_STORED_PER_ENTRY_BYTE = 8 };

/* The sample is uneven, and a cache that is only just large enough is full again at once. */
static const double margin = 1.2;

typedef struct Estimate {
    Warm *warm;
    FozDecoder *decoder;
    FozIndex variants;
    double out_per_in; /* of the modules that were optimized */
} Estimate;

/* Learns the size of a module that the run did not reach, and whether it has variants. */
static void look_into(const Estimate *estimate, const Source *source, Module *module)
{
    FozProblem problem;
    FozModule read;
    int fd = module->in_bytes == 0 && source->path ? source_open(source, &problem) : -1;
    if (fd < 0)
        return;
    if (foz_decode_module(estimate->decoder, fd, module->offset, &read, &problem)) {
        module->in_bytes = (uint32_t)read.size;
        module->has_variants = stage_has_variants(read.code, read.size);
    }
    close(fd);
}

static double find_out_per_in(const Sources *sources)
{
    double in = 1;
    double out = 1;
    for (size_t number = 0; number < sources->count; number++) {
        const Contents *contents = &sources->items[number].contents;
        for (size_t i = 0; i < contents->module_count; i++) {
            if (contents->modules[i].state == ENTRY_DONE) {
                in += contents->modules[i].in_bytes;
                out += contents->modules[i].out_bytes;
            }
        }
    }
    return out / in;
}

/* An entry holds its module in a shorter form, so it says less than the module's size. */
static double find_in_per_entry(const Estimate *estimate, const Source *source)
{
    const Contents *contents = &source->contents;
    double entry = 1;
    double in = 1;
    for (size_t i = 0; i < contents->module_count;
         i += contents->module_count / SAMPLED_MODULES + 1) {
        Module *module = &contents->modules[i];
        look_into(estimate, source, module);
        in += module->in_bytes;
        entry += module->in_bytes > 0 ? module->entry_size : 0;
    }
    return in / entry;
}

static double bytes_of_modules(const Estimate *estimate, const Source *source)
{
    double in_per_entry = find_in_per_entry(estimate, source);
    double bytes = 0;
    for (size_t i = 0; i < source->contents.module_count; i++) {
        const Module *module = &source->contents.modules[i];
        uint64_t first = 0;
        bool is_copy = foz_index_find(&estimate->warm->source_of, module->hash, &first) &&
                       &estimate->warm->sources.items[first] != source;
        if (module->state != ENTRY_DAMAGED && !is_copy)
            bytes += module->in_bytes > 0 ? module->in_bytes : module->entry_size * in_per_entry;
    }
    return bytes * (1 + estimate->out_per_in);
}

/* A variant is taken to be as large as its module's result, which it seldom exceeds. */
static double bytes_of_stage(Estimate *estimate, const Source *source, const FozStage *stage)
{
    Module *module = stages_find_module(estimate->warm, &source, stage->module);
    if (!module)
        return 0;
    look_into(estimate, source, module);
    Variant variant;
    if (!module->has_variants || !stages_make_variant(stage, source, module, &variant))
        return 0;
    bool is_new = index_add(&estimate->variants, variant.key, 0);
    variant_release(&variant);
    return is_new ? module->in_bytes * estimate->out_per_in : 0;
}

static double bytes_of_variants(Estimate *estimate, const Source *source)
{
    const Contents *contents = &source->contents;
    FozProblem problem;
    int fd = contents->pipeline_count > 0 ? source_open(source, &problem) : -1;
    if (fd < 0)
        return 0;
    FozDecoder *decoder = alloc_checked(foz_decoder_create());
    size_t stride = contents->pipeline_count / SAMPLED_PIPELINES + 1;
    double bytes = 0;
    for (size_t i = 0; i < contents->pipeline_count; i += stride) {
        FozPipeline pipeline;
        if (foz_decode_pipeline(decoder, fd, contents->pipelines[i].offset, &pipeline, &problem))
            for (size_t stage = 0; stage < pipeline.stage_count; stage++)
                bytes += bytes_of_stage(estimate, source, &pipeline.stages[stage]);
    }
    foz_decoder_destroy(decoder);
    close(fd);
    return bytes * (double)stride;
}

/* What was there before and is none of this run's modules. */
static double bytes_of_others(const Warm *warm)
{
    uint64_t before = warm->ledger.at_start.bytes;
    uint64_t found = warm->account.found_bytes;
    return before > found ? (double)(before - found) : 0;
}

static double on_disk(const WarmUpState *cache, double bytes)
{
    return bytes * (double)(cache->disk_percent > 100 ? cache->disk_percent : 100) / 100;
}

bool warm_may_fill_cache(const Warm *warm)
{
    double entry_bytes = 0;
    size_t modules = 0;
    double open_bytes = 0;
    double open_pipelines = 0;
    for (size_t number = 0; number < warm->sources.count; number++) {
        const Contents *contents = &warm->sources.items[number].contents;
        for (size_t i = 0; i < contents->module_count; i++, modules++) {
            entry_bytes += contents->modules[i].entry_size;
            if (contents->modules[i].state == ENTRY_TO_DO)
                open_bytes += contents->modules[i].entry_size;
        }
        for (size_t i = 0; i < contents->pipeline_count; i++)
            open_pipelines += contents->pipelines[i].state == ENTRY_TO_DO;
    }
    if (modules > 0)
        open_bytes += open_pipelines * entry_bytes / (double)modules;
    const WarmUpState *cache = &warm->ledger.cache;
    double bytes = (double)cache->bytes + open_bytes * MOST_STORED_PER_ENTRY_BYTE;
    return open_bytes > 0 && margin * on_disk(cache, bytes) > (double)cache->max_bytes;
}

uint64_t warm_estimate_cap(Warm *warm)
{
    Estimate estimate = {.warm = warm,
                         .decoder = alloc_checked(foz_decoder_create()),
                         .out_per_in = find_out_per_in(&warm->sources)};
    stages_index_modules(warm);
    double bytes = bytes_of_others(warm);
    for (size_t i = 0; i < warm->sources.count; i++)
        bytes += bytes_of_modules(&estimate, &warm->sources.items[i]) +
                 bytes_of_variants(&estimate, &warm->sources.items[i]);
    foz_decoder_destroy(estimate.decoder);
    foz_index_free(&estimate.variants);
    return warm_cap_for(&warm->ledger.cache, bytes);
}

uint64_t warm_cap_for(const WarmUpState *cache, double bytes)
{
    double needed = on_disk(cache, bytes);
    needed = margin * (needed > (double)cache->max_bytes ? needed : (double)cache->max_bytes);
    uint64_t unit = needed < 4.0 * GIB ? MIB : GIB;
    return ((uint64_t)needed / unit + 1) * unit;
}

char *warm_full_cache_advice(const WarmUpState *cache, uint64_t needed, const char *command)
{
    return alloc_format("the cache is full at its cap of %s, and this needs about %s: set "
                        "SPVCACHE_MAX_SIZE=%" PRIu64 "M, run 'spvcache stop', and %s again",
                        text_size(cache->max_bytes).text, text_size(needed).text, needed >> 20,
                        command);
}
