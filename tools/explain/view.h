/* A module that is read only to be looked at. It may use what the optimizer declines. */
#ifndef SPVCACHE_TOOLS_EXPLAIN_VIEW_H
#define SPVCACHE_TOOLS_EXPLAIN_VIEW_H

#include "base/text.h"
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

/* "bool", "int32", "uint8", "float16" and so on, for a scalar type. */
Label view_type_name(const Module *m, Id type);

/* The bits of a literal of one or two words. */
uint64_t view_literal(const uint32_t *words, uint32_t count);

/* A value of a scalar type, as --spec would take it. */
Label view_value(const Module *m, Id type, uint64_t bits);

#endif
