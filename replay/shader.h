/* Checks a SPIR-V module against a device, and keeps what its stages are checked by. */
#ifndef SPVCACHE_REPLAY_SHADER_H
#define SPVCACHE_REPLAY_SHADER_H

#include "ir/arena.h"
#include "replay/device.h"

#define NO_SPEC_ID UINT32_MAX

typedef enum VariableKind {
    VARIABLE_BUFFER,
    VARIABLE_OPAQUE, /* an image, a sampler or the like */
    VARIABLE_INPUT,
    VARIABLE_OUTPUT,
} VariableKind;

typedef struct ShaderVariable {
    VariableKind kind;
    uint32_t set;
    uint32_t number; /* its binding or location */
} ShaderVariable;

typedef struct WorkgroupSize {
    uint32_t value; /* 0 if it is not known */
    uint32_t spec_id;
} WorkgroupSize;

typedef struct EntryPoint {
    struct EntryPoint *next;
    const char *name;
    uint32_t stage; /* a VkShaderStageFlagBits, or 0 */
    WorkgroupSize workgroup[3];
    uint32_t variable_count;
    ShaderVariable variables[]; /* that its code uses */
} EntryPoint;

/* Memory that one module leaves to the next. Starts zeroed. */
typedef struct ShaderReader {
    Failure failure;
    Arena arena;
    Arena temp;
} ShaderReader;

/* Looks only at the version, the capabilities and the extensions. */
bool shader_check_support(const Device *device, const void *code, size_t size,
                          ReplayOutcome *outcome);

/* For a supported module. Replaces the list `*entries`, even if it fails. */
bool shader_read(ShaderReader *reader, const void *code, size_t size, EntryPoint **entries,
                 ReplayOutcome *outcome);

void shader_free_entries(EntryPoint *entries);
void shader_reader_free(ShaderReader *reader);

#endif
