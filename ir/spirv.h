/* What is known of SPIR-V without a table, for the IR and for those who read raw words alike. */
#ifndef SPVCACHE_IR_SPIRV_H
#define SPVCACHE_IR_SPIRV_H

#include <stdbool.h>
#include <string.h>

#include "spirv_names.h"

enum {
    HEADER_WORDS = 5,
    MAX_ID_BOUND = 4194303,
    MAX_MODULE_BYTES = 64 << 20,
    NEWEST_MINOR_VERSION = 6,
};

/* The kind of specialization constant that can have a SpecId. */
static inline bool op_is_scalar_spec_constant(SpvOp op)
{
    return op >= SpvOpSpecConstantTrue && op <= SpvOpSpecConstant;
}

/* What such a constant becomes when it is frozen. */
static inline SpvOp op_frozen(SpvOp op)
{
    return op - SpvOpSpecConstantTrue + SpvOpConstantTrue;
}

static inline bool op_is_extended(SpvOp op)
{
    return op == SpvOpExtInst || op == SpvOpExtInstWithForwardRefsKHR;
}

/* A task shader counts, since it hands its results to a mesh shader. */
static inline bool model_places_vertices(SpvExecutionModel model)
{
    return model <= SpvExecutionModelGeometry || model == SpvExecutionModelTaskNV ||
           model == SpvExecutionModelMeshNV || model == SpvExecutionModelTaskEXT ||
           model == SpvExecutionModelMeshEXT;
}

/* The next three take the name of an extended instruction set. */
static inline bool set_is_non_semantic(const char *name)
{
    return strncmp(name, "NonSemantic.", strlen("NonSemantic.")) == 0;
}

/* Whether --strip-debug removes it. */
static inline bool set_is_debug_info(const char *name)
{
    if (set_is_non_semantic(name))
        return strstr(name, ".DebugInfo") != NULL;
    return strcmp(name, "OpenCL.DebugInfo.100") == 0 || strcmp(name, "DebugInfo") == 0;
}

/* These are NonSemantic too, but do something when they run. */
static inline bool set_is_debug_action(const char *name)
{
    return strcmp(name, "NonSemantic.DebugPrintf") == 0 ||
           strcmp(name, "NonSemantic.DebugBreak") == 0;
}

/* Whether a module has no use for the extension once its last NonSemantic set is gone. */
static inline bool extension_serves_non_semantic_sets(const char *name)
{
    return strcmp(name, "SPV_KHR_non_semantic_info") == 0 ||
           strcmp(name, "SPV_KHR_relaxed_extended_instruction") == 0;
}

#endif
