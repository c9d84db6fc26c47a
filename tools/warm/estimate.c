/* Works out how large a cache the run needs: roughly beforehand, and from samples at the cap. */
#include "base/alloc.h"
#include "base/text.h"
#include "tools/warm/digest.h"
#include "tools/warm/forms.h"
#include "tools/warm/stages.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { SAMPLED_MODULES = 256, SAMPLED_PIPELINES = 4096, MIB = 1 << 20, GIB = 1 << 30 };

/* A module is up to four times its entry, and is stored with its result. */
enum { MOST_STORED_PER_ENTRY_BYTE = 8 };

/* The store's needs beside its pages of data: an entry's keys, its own tables, and freed pages. */
enum { ENTRY_KEY_BYTES = 1 << 10, RESERVED_BYTES = 256 << 10 };
static const double with_freed_pages = 1.05;

/* The sample is uneven, and a cache that is only just large enough is full again at once. */
static const double margin = 1.2;

typedef struct Estimate {
    Warm *warm;
    FozDecoder *decoder;
    FozIndex variants;
    size_t variant_count;
    FozIndex files; /* digests of their contents */
    Demand demand;
    double found;      /* bytes of the modules that the cache had before, with their results */
    double out_per_in; /* of the modules that were optimized */
} Estimate;

/* Learns the size and the forms of a module that the run did not reach. */
static void look_into(const Estimate *estimate, const Source *source, Module *module)
{
    FozProblem problem;
    Input code;
    int fd = module->in_bytes == 0 && source->path ? source_open(source, &problem) : -1;
    if (fd < 0)
        return;
    if (source_read_module(estimate->decoder, fd, module->offset, &code, &problem)) {
        module->in_bytes = (uint32_t)code.size;
        module->forms = forms_choose(estimate->warm->options, source, &code);
        module->digest = digest_bytes(0, code.bytes, code.size);
        free(code.bytes);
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
            if (contents->modules[i].state == ENTRY_DONE && module_is_sent(&contents->modules[i])) {
                in += contents->modules[i].in_bytes;
                out += contents->modules[i].out_bytes;
            }
        }
    }
    return out / in;
}

/* Without its variants. */
static Demand demand_of(const Estimate *estimate, uint8_t forms, double size)
{
    double results = ((forms & FORM_WHOLE) != 0) + ((forms & FORM_FOR_LAYER) != 0);
    return (Demand){.bytes = forms ? size * (1 + results * estimate->out_per_in) : 0,
                    .entries = results};
}

/* Its `bytes` are for each byte of an archive's entry, and its `entries` for each module. */
static Demand sample_archive(const Estimate *estimate, const Source *source)
{
    const Contents *contents = &source->contents;
    Demand sum = {0};
    double entry_bytes = 0;
    double modules = 0;
    for (size_t i = 0; i < contents->module_count;
         i += contents->module_count / SAMPLED_MODULES + 1) {
        Module *module = &contents->modules[i];
        look_into(estimate, source, module);
        Demand own = demand_of(estimate, module->forms, module->in_bytes);
        sum.bytes += own.bytes;
        sum.entries += own.entries;
        entry_bytes += module->in_bytes > 0 ? module->entry_size : 0;
        modules += module->in_bytes > 0;
    }
    return entry_bytes > 0
               ? (Demand){.bytes = sum.bytes / entry_bytes, .entries = sum.entries / modules}
               : sum;
}

/* Folders often hold one module many times. Only a regular file can be read again. */
static bool is_copy_of_file(Estimate *estimate, const Source *source, size_t place)
{
    Module *module = &source->contents.modules[place];
    if (module->hash == 0)
        return false;
    Input file;
    char *error = input_read(source->jobs.jobs[place].input, &file);
    bool is_copy =
        !error && !index_add(&estimate->files, digest_bytes(0, file.bytes, file.size), 0);
    if (!error && module->in_bytes == 0) {
        module->in_bytes = (uint32_t)file.size;
        module->forms = forms_choose(estimate->warm->options, source, &file);
    }
    free(error);
    free(file.bytes);
    /* It was a hit, but on this run's own work or on what has been counted already. */
    if (is_copy && module->state == ENTRY_DONE)
        estimate->found -= (double)module->in_bytes + module->out_bytes;
    return is_copy;
}

static bool is_copy_in_archive(const Warm *warm, const Source *source, const Module *module)
{
    uint64_t first = 0;
    return foz_index_find(&warm->source_of, module->hash, &first) &&
           &warm->sources.items[first] != source;
}

static void add_modules(Estimate *estimate, const Source *source)
{
    Demand sample = sample_archive(estimate, source);
    for (size_t i = 0; i < source->contents.module_count; i++) {
        const Module *module = &source->contents.modules[i];
        if (module->state == ENTRY_DAMAGED ||
            (source->path ? is_copy_in_archive(estimate->warm, source, module)
                          : is_copy_of_file(estimate, source, i)))
            continue;
        Demand own = demand_of(estimate, module->forms, module->in_bytes);
        bool is_known = module->in_bytes > 0;
        estimate->demand.bytes += is_known ? own.bytes : module->entry_size * sample.bytes;
        estimate->demand.entries += is_known ? own.entries : sample.entries;
    }
}

/* A variant is taken to be as large as its module's result, which it seldom exceeds. */
static double bytes_of_stage(Estimate *estimate, const Source *source, const FozStage *stage)
{
    Module *module = stages_find_module(estimate->warm, &source, stage->module);
    if (!module)
        return 0;
    look_into(estimate, source, module);
    Variant variant;
    if (!(module->forms & FORM_VARIANTS) || !stages_make_variant(stage, source, module, &variant))
        return 0;
    bool is_new = index_add(&estimate->variants, variant.key, 0);
    variant_release(&variant);
    estimate->variant_count += is_new;
    return is_new ? module->in_bytes * estimate->out_per_in : 0;
}

static void add_variants(Estimate *estimate, const Source *source)
{
    const Contents *contents = &source->contents;
    FozProblem problem;
    int fd = contents->pipeline_count > 0 ? source_open(source, &problem) : -1;
    if (fd < 0)
        return;
    size_t known = estimate->variant_count;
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
    estimate->demand.bytes += bytes * (double)stride;
    estimate->demand.entries += (double)((estimate->variant_count - known) * stride);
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
                         .found = (double)warm->account.found_bytes,
                         .out_per_in = find_out_per_in(&warm->sources)};
    stages_index_modules(warm);
    for (size_t i = 0; i < warm->sources.count; i++) {
        add_modules(&estimate, &warm->sources.items[i]);
        add_variants(&estimate, &warm->sources.items[i]);
    }
    foz_decoder_destroy(estimate.decoder);
    foz_index_free(&estimate.variants);
    foz_index_free(&estimate.files);
    double others = (double)warm->ledger.at_start.bytes - (estimate.found > 0 ? estimate.found : 0);
    estimate.demand.others = others > 0 ? others : 0;
    return warm_cap_for(&warm->ledger.cache, estimate.demand);
}

/*
 * The disk's overhead goes by entries, not by bytes: at worst an original and its result each leave
 * most of a page empty. A few entries tell nothing, since the tables' first pages outweigh them.
 */
static double overhead_per_entry(const WarmUpState *cache)
{
    double most = 2.0 * (double)sysconf(_SC_PAGESIZE) + ENTRY_KEY_BYTES;
    double bytes = (double)cache->bytes;
    double overhead = on_disk(cache, bytes) - with_freed_pages * bytes;
    bool is_telling = overhead > 0 && overhead < most * (double)cache->entries;
    return is_telling ? overhead / (double)cache->entries : most;
}

uint64_t warm_cap_for(const WarmUpState *cache, Demand demand)
{
    double cap = (double)cache->max_bytes;
    double others = on_disk(cache, demand.others);
    double needed = RESERVED_BYTES + (others < cap ? others : cap) +
                    with_freed_pages * demand.bytes + demand.entries * overhead_per_entry(cache);
    needed = margin * (needed > cap ? needed : cap);
    uint64_t unit = needed < 4.0 * GIB ? MIB : GIB;
    return ((uint64_t)needed / unit + 1) * unit;
}

char *warm_full_cache_advice(const WarmUpState *cache, uint64_t needed, const char *command)
{
    return alloc_format("the cache is full at its cap of %s, and this needs about %s: put "
                        "'max-size = %" PRIu64 "M' in the configuration file or set "
                        "SPVCACHE_MAX_SIZE=%" PRIu64 "M, run 'spvcache stop', and %s again",
                        text_size(cache->max_bytes).text, text_size(needed).text, needed >> 20,
                        needed >> 20, command);
}
