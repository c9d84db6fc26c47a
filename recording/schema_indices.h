/* The index of each row of registry.inc, by its name. */
#ifndef SPVCACHE_RECORDING_SCHEMA_INDICES_H
#define SPVCACHE_RECORDING_SCHEMA_INDICES_H

enum {
#define STRUCTURE(name, ...) INDEX_##name,
#include "recording/registry.inc"
};

enum {
#define ENUMERATION(name, ...) INDEX_##name,
#include "recording/registry.inc"
};

/* A FIRST_ takes the number of the row that follows it. */
enum {
#define STRUCTURE(name, ...) FIRST_##name, BEFORE_##name = FIRST_##name - 1,
#define MEMBER(structure, name, ...) INDEX_##structure##_##name,
#include "recording/registry.inc"
};

enum {
#define ENUMERATION(name, ...) FIRST_##name, BEFORE_##name = FIRST_##name - 1,
#define ENUMERANT(name, ...) INDEX_##name,
#include "recording/registry.inc"
};

/* As schema_dynamic_state gives it. */
#define PLACE_OF(state) (INDEX_##state - FIRST_VkDynamicState + 1)

#endif
