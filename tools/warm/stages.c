/* Finds a stage's module in any archive of the run, and puts its values into one form. */
#include "tools/warm/stages.h"

#include "base/alloc.h"
#include "clients/lib/specialization.h"
#include "tools/warm/digest.h"

#include <stdlib.h>

void stages_index_modules(Warm *warm)
{
    foz_index_free(&warm->source_of);
    for (size_t number = 1; number < warm->sources.count; number++) {
        Source *source = &warm->sources.items[number];
        foz_index_free(&source->by_hash);
        for (size_t place = 0; place < source->contents.module_count; place++) {
            const Module *module = &source->contents.modules[place];
            if (module->state == ENTRY_DAMAGED)
                continue;
            index_add(&source->by_hash, module->hash, place);
            if (warm->sources.count > 2)
                index_add(&warm->source_of, module->hash, number);
        }
    }
}

Module *stages_find_module(const Warm *warm, const Source **source, uint64_t hash)
{
    uint64_t place = 0;
    if (!foz_index_find(&(*source)->by_hash, hash, &place)) {
        uint64_t number = 0;
        if (!foz_index_find(&warm->source_of, hash, &number))
            return NULL;
        *source = &warm->sources.items[number];
        foz_index_find(&(*source)->by_hash, hash, &place);
    }
    return &(*source)->contents.modules[place];
}

bool stages_make_variant(const FozStage *stage, const Source *source, const Module *module,
                         Variant *variant)
{
    ProtocolOptions read = {0};
    Attempt attempt = {0};
    bool valid = specialization_read(stage->specialization, &read, &attempt);
    if (valid) {
        SpecValues values = {.items = alloc_array(read.spec_count, sizeof *values.items)};
        for (; values.count < read.spec_count; values.count++) {
            const ProtocolSpec *spec = &read.specs[values.count];
            values.items[values.count] = (SpecValue){spec->id, spec->size, spec->value};
        }
        /* The digest, because nothing checks that one hash means one module in all archives. */
        uint64_t key = digest_text(DIGEST_NUMBERS(0, module->digest, stage->stage), stage->entry);
        key = digest_bytes(key, values.items, values.count * sizeof *values.items);
        *variant =
            (Variant){source, module, key, alloc_format("%s", stage->entry), stage->stage, values};
    }
    free((void *)read.specs);
    return valid;
}

void variant_release(Variant *variant)
{
    free(variant->entry);
    spec_release(&variant->values);
}
