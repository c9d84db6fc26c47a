/* A module that is read only to be drawn. It may use what the optimizer declines. */
#ifndef SPVCACHE_TOOLS_EXPLAIN_VIEW_H
#define SPVCACHE_TOOLS_EXPLAIN_VIEW_H

#include "ir/module.h"

typedef struct View {
    bool readable; /* if not, `failure.message` says why */
    Module m;
    const char **names; /* by id: its OpName, else its entry point's name, else NULL */
    Failure failure;
    Arena arena;
    Arena temp;
} View;

__attribute__((returns_nonnull)) View *view_open(const void *code, size_t size);
void view_close(View *view);

#endif
