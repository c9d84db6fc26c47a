/* The environment that a module is validated for, and the rules that are relaxed. */
#ifndef SPVCACHE_VALIDATE_OPTIONS_H
#define SPVCACHE_VALIDATE_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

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

#endif
