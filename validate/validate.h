/*
 * Tells whether a module keeps the rules of SPIR-V and of its target environment. It is safe on any
 * bytes. Where it does not know a rule it accepts, since refusing a valid shader breaks a build.
 */
#ifndef SPVCACHE_VALIDATE_VALIDATE_H
#define SPVCACHE_VALIDATE_VALIDATE_H

#include <stdint.h>

#include "ir/arena.h"

typedef enum TargetApi {
    TARGET_UNIVERSAL,
    TARGET_VULKAN,
    TARGET_OPENGL,
} TargetApi;

/* All zeros is the universal environment with any version of SPIR-V, and nothing relaxed. */
typedef struct ValidateOptions {
    TargetApi api;
    uint32_t vulkan_minor; /* 2 for Vulkan 1.2 */
    uint32_t newest_spirv; /* as in a module's header, such as 0x10300; 0 for no limit */

    /* These are spirv-val's flags of the same names. */
    bool relax_block_layout; /* Vulkan 1.1 and later imply it */
    bool uniform_buffer_standard_layout;
    bool scalar_block_layout;
    bool workgroup_scalar_block_layout;
    bool skip_block_layout;
    bool relax_struct_store;
    bool relax_logical_pointer;
    bool before_hlsl_legalization; /* implies relax_logical_pointer */
    bool allow_localsizeid;
    bool allow_offset_texture_operand;
    bool allow_vulkan_32_bit_bitwise;
} ValidateOptions;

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
