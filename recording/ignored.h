/*
 * Which members Vulkan ignores, and so may hold anything. generator/schema_rules.py gives members
 * their rules. The format does not depend on any of this: an ignored member is written as zero.
 */
#ifndef SPVCACHE_RECORDING_IGNORED_H
#define SPVCACHE_RECORDING_IGNORED_H

#include "recording/facts.h"
#include "recording/schema.h"

typedef enum Need {
    NEED_REQUIRED,
    NEED_OPTIONAL,
    NEED_IF_VALID, /* ignored, but drivers put it in their keys as it is */
    NEED_IGNORED,
} Need;

/* All zeros for an object that is not a pipeline. */
typedef struct PipelineState {
    uint32_t ignored; /* a bit for each Rule */
    uint32_t optional;
    uint64_t dynamic[2]; /* by schema_dynamic_state; bit 0 stays clear */
    uint32_t unknown_state;
    ObjectFacts facts;
} PipelineState;

/*
 * For the create info of any pipeline, with the facts of its render pass and of
 * its libraries. False if it has a dynamic state that the table lacks.
 *
 * Vulkan ignores a library's fragment state if it discards all primitives, and its vertex input if
 * it has a mesh shader. With `reads_all_subsets`, these count as they do for Mesa, but may be null.
 */
bool pipeline_state_read(PipelineState *state, const void *info, const ObjectFacts *render_pass,
                         const ObjectFacts *linked, bool reads_all_subsets);

/* For shader objects, whose state is all dynamic. */
void shader_state_read(PipelineState *state);

static inline bool has_dynamic(const PipelineState *state, unsigned place)
{
    return state->dynamic[place / 64] >> place % 64 & 1;
}

static inline bool rule_ignores(const PipelineState *state, Rule rule)
{
    return state->ignored >> rule & 1;
}

static inline bool member_has_conditions(const Member *member)
{
    return (member->rule | member->dynamic | member->enable) != 0;
}

/* A quick test that member_need would not have it ignored. */
static inline bool member_is_as_given(const PipelineState *state, const Member *member)
{
    return (member->rule | member->enable) == 0 && !has_dynamic(state, member->dynamic);
}

/* For the member of the structure at `base`. */
Need member_need(const PipelineState *state, const Structure *structure, const Member *member,
                 const void *base);

/* Some programs give their path as their name. This is its last part, or else the whole name. */
const char *program_name_without_path(const char *name);

#endif
