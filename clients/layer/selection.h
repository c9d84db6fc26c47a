/* The shaders that may be optimized, if the environment names a file of their hashes. */
#ifndef SPVCACHE_LAYER_SELECTION_H
#define SPVCACHE_LAYER_SELECTION_H

#include "clients/layer/trace.h"
#include "protocol/deny.h"

typedef struct Selection {
    bool is_chosen; /* there is a list, whose shaders get our code whatever the driver has */
    bool has_all;
    ProtocolHash *hashes; /* sorted */
    size_t count;
} Selection;

/* A file that cannot be read selects nothing. */
void selection_open(Selection *selection, const Trace *trace);
void selection_close(Selection *selection);

bool selection_has(const Selection *selection, const void *code, size_t size);

#endif
