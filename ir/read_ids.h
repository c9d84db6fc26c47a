/* Turns the module's own ids into record indices, for read.c alone. */
#ifndef SPVCACHE_IR_READ_IDS_H
#define SPVCACHE_IR_READ_IDS_H

#include "ir/module.h"

/* An entry of the map is our id with these bits, or 0. So one comparison tells whether an id is
 * defined and in scope, or a type. */
#define ENTRY_TYPE (1U << 31) /* as in OpShape */
#define ENTRY_GLOBAL (1U << 30)
#define ENTRY_ID (ENTRY_GLOBAL - 1)

/* The entry of id 0, which can be neither defined nor used. */
enum { ENTRY_OF_ZERO = 1 };

/* An operand that is judged once everything is defined. */
typedef struct Postponed {
    Id user;
    uint32_t source_id;
} Postponed;

typedef struct IdMap {
    Module *m;
    uint32_t *dense;  /* an entry for each id, unless the bound is out of all proportion */
    uint32_t **pages; /* in that case, made on first use */
    size_t bound;
    uint32_t *source_ids;
    uint32_t scope_bit;   /* for what is defined next */
    uint32_t last_hidden; /* entries up to this are undefined or belong to earlier functions */
    Postponed *postponed;
    Postponed *postponed_end;
} IdMap;

IdMap id_map_create(Module *m);

_Noreturn void id_map_reject_range(const IdMap *map, Id user, uint32_t source_id)
    __attribute__((cold));

/* For an id that `user` has no right to: as out of range if it is 0, and else for `cause`. */
_Noreturn void id_map_reject(const IdMap *map, Id user, uint32_t source_id, const char *cause)
    __attribute__((cold));

uint32_t *id_map_sparse_entry(const IdMap *map, uint32_t source_id);

/* `dense` is the map's. Where the compiler knows that it is there, none of these functions calls
 * one that returns. */
static inline uint32_t *id_map_entry(const IdMap *map, uint32_t *dense, Id user, size_t source_id)
{
    if (source_id >= map->bound)
        id_map_reject_range(map, user, source_id);
    return dense ? &dense[source_id] : id_map_sparse_entry(map, source_id);
}

static inline void id_map_define(IdMap *map, uint32_t *dense, size_t id, uint32_t source_id,
                                 uint32_t type_bit)
{
    uint32_t *entry = id_map_entry(map, dense, id, source_id);
    if (*entry)
        id_map_reject(map, id, source_id, "is defined twice");
    *entry = (id + map->scope_bit) | type_bit;
    map->source_ids[id] = source_id;
}

/* A function's own id is hidden too, so that each use of it is judged. */
static inline void id_map_enter_function(IdMap *map, Id function)
{
    *id_map_entry(map, map->dense, function, map->source_ids[function]) = function;
    map->last_hidden = function;
    map->scope_bit = 0;
}

static inline void id_map_leave_function(IdMap *map)
{
    map->last_hidden = ENTRY_ID;
}

/* 0 if it has no definition so far. */
static inline Id id_map_find(const IdMap *map, Id user, uint32_t source_id)
{
    uint32_t entry = *id_map_entry(map, map->dense, user, source_id);
    return entry > ENTRY_OF_ZERO ? entry & ENTRY_ID : 0;
}

static inline Id id_map_defined(const IdMap *map, Id user, uint32_t source_id)
{
    Id id = id_map_find(map, user, source_id);
    if (!id)
        id_map_reject(map, user, source_id, "is never defined (is the module cut short?)");
    return id;
}

/* An id that is not defined yet, or belongs to an earlier function, is 0 until the end. */
static inline Id id_map_translate(IdMap *map, uint32_t *dense, Id user, uint32_t source_id)
{
    uint32_t entry = *id_map_entry(map, dense, user, source_id);
    if (__builtin_expect(entry > map->last_hidden, true))
        return entry & ENTRY_ID;
    *map->postponed_end++ = (Postponed){user, source_id};
    return 0;
}

/* Fills those in, and rejects the ones that may not be used where they are. Gives whether some
 * function uses a value of another. */
bool id_map_translate_postponed(const IdMap *map);

#endif
