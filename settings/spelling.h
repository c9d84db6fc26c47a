/* Compares names as people type them: letter case, hyphens, underscores and spaces do not count. */
#ifndef SPVCACHE_SETTINGS_SPELLING_H
#define SPVCACHE_SETTINGS_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

bool spelling_is_same(const char *a, const char *b);

/* A search for what a word was meant to be. Start with only `word` set. */
typedef struct Spelling {
    const char *word;
    const char *nearest; /* NULL while nothing is near enough to suggest */
    size_t cost;
} Spelling;

/* Of names that are equally near, the first stays. */
void spelling_consider(Spelling *spelling, const char *name);

#endif
