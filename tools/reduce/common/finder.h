/*
 * What a finder gives the engine. Each is in finders/ and has a line in engine/finder_list.c.
 *
 * For each candidate the engine reads the current case anew, so an id means the same record in
 * `find` and in `apply`. Decorations are indexed and globals interned, but nothing is stripped or
 * unified. It applies a run of opportunities in their order, calls `finish`, then repair_module()
 * (see repair.h, which says what an edit may leave dangling), and writes the candidate.
 */
#ifndef SPVCACHE_TOOLS_REDUCE_COMMON_FINDER_H
#define SPVCACHE_TOOLS_REDUCE_COMMON_FINDER_H

#include "passes/pass.h"

typedef struct Opportunity {
    Id subject;
    uint32_t detail; /* the finder's own */
} Opportunity;

typedef struct Search {
    Module *m;
    const struct Finder *finder;
    Id only_function; /* or 0 for all */
    List found;       /* two words each */
} Search;

typedef enum FinderFlag {
    /* It edits what lies outside functions, so it does not run for a target function. */
    FINDER_GLOBAL = 1 << 0,
    /* Its edits are progress even if the module is no smaller. They must run out by themselves. */
    FINDER_SIMPLIFIES = 1 << 1,
    /* Each chunk is first tried in a child process. */
    FINDER_MAY_CRASH = 1 << 2,
} FinderFlag;

typedef struct Finder {
    const char *name;
    const char *summary;
    unsigned flags;
    /*
     * One of these three says where it can edit: in which blocks, at which of their instructions,
     * or by a search of its own. None may edit the module. The scratch table starts zeroed.
     */
    bool (*takes_block)(Module *m, Id label);
    bool (*takes_instruction)(Module *m, Id id);
    void (*find)(Search *search);
    /*
     * Checks the opportunity again, since an earlier one may have invalidated it, and is false if
     * so. The scratch table is zero before the first, and each function's graph is built.
     */
    bool (*apply)(Module *m, Opportunity opportunity);
    /* May be NULL. For work that would be quadratic if it were done for each opportunity. */
    void (*finish)(const Search *search);
} Finder;

static inline void search_add(Search *search, Id subject, uint32_t detail)
{
    list_push(search->m->arena, &search->found, subject);
    list_push(search->m->arena, &search->found, detail);
}

static inline bool search_covers(const Search *search, const Function *function)
{
    return !search->only_function || search->only_function == function->id;
}

#endif
