/*
 * Which capabilities and extensions a module needs: by the grammar, and by the rules on types that
 * it leaves out. Where several would each do, all count as needed, and so does one in doubt.
 */
#ifndef SPVCACHE_PASSES_NEEDS_H
#define SPVCACHE_PASSES_NEEDS_H

#include "ir/module.h"

#define NON_SEMANTIC_EXTENSION "SPV_KHR_non_semantic_info"

/* In temporary memory. It covers what follows the preamble, so it outlasts edits of that. */
typedef struct Needs {
    const Module *m;
    bool *in_use;   /* for each of `requirements` */
    uint32_t facts; /* see need_facts.h */
} Needs;

Needs needs_find(Module *m);

/* The addressing and memory models do not count. */
bool needs_capability(const Needs *needs, uint32_t capability);

bool needs_vulkan_memory_model(const Needs *needs);
bool needs_extension(const Needs *needs, const char *name);
bool needs_non_semantic_extension(const Module *m);

#endif
