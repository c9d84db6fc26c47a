/*
 * Tells whether a module keeps the rules of SPIR-V and of its target environment. It is safe on any
 * bytes. Where it does not know a rule it accepts, since refusing a valid shader breaks a build.
 */
#ifndef SPVCACHE_VALIDATE_VALIDATE_H
#define SPVCACHE_VALIDATE_VALIDATE_H

#include "ir/arena.h"
#include "validate/options.h"

typedef enum Validity {
    VALIDITY_VALID,
    VALIDITY_INVALID,
    VALIDITY_UNKNOWN, /* it is newer than our grammar or passes a limit of ours: accept it */
    VALIDITY_OUT_OF_MEMORY,
} Validity;

typedef struct Validation {
    Validity validity;
    /* The first instruction found at fault. `word` is 0 if the fault is the whole module's. */
    uint32_t word; /* its offset */
    uint32_t opcode;
    uint32_t id;       /* its result as the module numbers it, or 0 */
    char message[320]; /* unless it is valid: those three and the rule, in one line */
} Validation;

/*
 * The arenas may be zeroed or an optimizer's between jobs. They are reset and keep their memory for
 * the next job; arena_free() returns it.
 */
Validation validate(Arena *arena, Arena *temp, const void *bytes, size_t size,
                    const ValidateOptions *options);

#endif
