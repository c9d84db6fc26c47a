/*
 * A program's module identifiers are the driver's own, and name the originals. One that keeps them
 * between launches, as vkd3d-proton does, later shows no code at all. To find the pipeline that was
 * made from our code, the layer keeps a file that gives the daemon's ticket for an identifier.
 */
#ifndef SPVCACHE_LAYER_IDENTIFIERS_H
#define SPVCACHE_LAYER_IDENTIFIERS_H

#include "clients/lib/spvcache.h"

#include <stdbool.h>

typedef struct Identifiers {
    char *path;      /* NULL if there is no place for the file */
    uint64_t daemon; /* a hash of the socket's path, since a ticket is one daemon's */
} Identifiers;

/* What it takes to ask for a stage without its code. */
typedef struct KnownModule {
    SpvcacheTicket ticket;
    bool has_variants;
} KnownModule;

void identifiers_open(Identifiers *identifiers);
void identifiers_close(Identifiers *identifiers);

/* `size` is at most VK_MAX_SHADER_MODULE_IDENTIFIER_SIZE_EXT. */
bool identifiers_find(const Identifiers *identifiers, const uint8_t *identifier, size_t size,
                      KnownModule *module);
void identifiers_add(const Identifiers *identifiers, const uint8_t *identifier, size_t size,
                     KnownModule module);

#endif
