/* Each operation starts from bytes, so nothing has to be undone. */
#include "tools/reduce/workbench.h"

#include "ir/check.h"
#include "ir/read.h"
#include "ir/write.h"
#include "tools/reduce/rehearsal.h"
#include "tools/reduce/repair.h"

#include <stdlib.h>

/* xxHash is compiled in here too, since the reducer includes nothing from clients/. The analyzer
 * would judge its code as if it were ours. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

static Module *load(Workbench *bench, const void *code, size_t size)
{
    Module *m = &bench->module;
    arena_reset(&bench->arena);
    arena_reset(&bench->temp);
    module_read_unreviewed(m, &bench->arena, &bench->temp, code, size);
    decorations_index(m);
    intern_start(m);
    FOR_RING (id, m, SECTION_GLOBALS) {
        traits_inherit(m, id);
        repair_note_global(m, id);
        intern_existing(m, id);
    }
    Fault fault = check_structure(m);
    if (fault.what)
        module_reject(m, fault.where, "%s", fault.what);
    module_clear_scratch(m);
    return m;
}

static void *copy_of(Workbench *bench, const void *data, size_t size)
{
    void *copy = malloc(size + 1);
    if (!copy)
        failure_raise(&bench->failure, REASON_OUT_OF_MEMORY, "out of memory");
    return size > 0 ? memcpy(copy, data, size) : copy;
}

Fingerprint fingerprint_of(const void *data, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (Fingerprint){{hash.low64, hash.high64}};
}

/* The module must be the one that `made->code` was read into. */
static void take_fingerprints(Module *m, Case *made)
{
    Binary numbered = module_write(m, WRITE_COMPACT_IDS);
    made->shape = fingerprint_of(numbered.words, numbered.count * sizeof *numbered.words);
    made->exact = fingerprint_of(made->code, made->size);
}

static Id find_target(const Workbench *bench, const Module *m)
{
    if (!bench->target_function)
        return 0;
    FOR_FUNCTIONS (function, m)
        if (m->source_ids[function->id] == bench->target_function)
            return function->id;
    failure_raise(m->arena->failure, REASON_INVALID, "it has no function with id %u",
                  bench->target_function);
}

static bool fail(Case *made)
{
    free(made->code);
    *made = (Case){0};
    return false;
}

bool workbench_open(Workbench *bench, const void *code, size_t size, Case *copy)
{
    bench->arena.failure = bench->temp.failure = &bench->failure;
    *copy = (Case){.size = size};
    if (setjmp(bench->failure.jump))
        return fail(copy);
    Module *m = load(bench, code, size);
    find_target(bench, m);
    bench->input_is_sound = !check_everything(m).what;
    copy->code = copy_of(bench, code, size);
    take_fingerprints(m, copy);
    return true;
}

void workbench_close(Workbench *bench)
{
    arena_free(&bench->arena);
    arena_free(&bench->temp);
}

bool workbench_find(Workbench *bench, const Case *from, const Finder *finder, Opportunity **found,
                    size_t *count)
{
    *found = NULL;
    *count = 0;
    if (setjmp(bench->failure.jump))
        return false;
    Search search = {.m = load(bench, from->code, from->size)};
    search.only_function = find_target(bench, search.m);
    finder->find(&search);
    size_t bytes = search.found.count * sizeof *search.found.items;
    *found = copy_of(bench, search.found.items, bytes);
    *count = bytes / sizeof **found;
    return true;
}

static bool edit(const Search *search, const Finder *finder, const Opportunity *chunk, size_t count)
{
    Module *m = search->m;
    if ((finder->flags & FINDER_MAY_CRASH) && !rehearsal_survives(m, finder, chunk, count))
        return false;
    bool edited = false;
    for (size_t i = 0; i < count; i++)
        edited |= finder->apply(m, chunk[i]);
    if (edited && finder->finish)
        finder->finish(search);
    if (edited)
        repair_module(m);
    return edited;
}

bool workbench_apply(Workbench *bench, const Case *from, const Finder *finder,
                     const Opportunity *chunk, size_t count, Case *made)
{
    *made = (Case){0};
    if (setjmp(bench->failure.jump))
        return fail(made);
    Module *m = load(bench, from->code, from->size);
    if (!edit(&(Search){.m = m, .only_function = find_target(bench, m)}, finder, chunk, count))
        return true;
    /* Tests may look for the input's ids. */
    Binary binary = module_write(m, WRITE_SOURCE_IDS);
    made->size = binary.count * sizeof *binary.words;
    made->code = copy_of(bench, binary.words, made->size);

    m = load(bench, made->code, made->size);
    Fault fault = bench->input_is_sound ? check_everything(m) : (Fault){0};
    if (fault.what)
        module_reject(m, fault.where, "%s", fault.what);
    take_fingerprints(m, made);
    return true;
}
