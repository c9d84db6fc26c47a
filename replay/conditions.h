/*
 * What Vulkan's registry says each thing needs. A condition is a list of alternatives between
 * spaces, each of them names joined by plus signs: those of versions, extensions, features and
 * properties. An empty one always holds.
 */
#ifndef SPVCACHE_REPLAY_CONDITIONS_H
#define SPVCACHE_REPLAY_CONDITIONS_H

#include "replay/outcome.h"

#include <stdbool.h>
#include <stdint.h>

/* The names that hold for some device. Starts zeroed. */
typedef struct Abilities {
    uint64_t hashes[4096];
    unsigned count;
} Abilities;

void abilities_add(Abilities *abilities, const char *name);
void abilities_add_versions(Abilities *abilities, uint32_t api_version);
bool abilities_meet(const Abilities *abilities, const char *condition);

/* False, with the outcome REPLAY_UNSUPPORTED and what the first alternative lacks. */
bool abilities_require(const Abilities *abilities, const char *condition, ReplayOutcome *outcome);

/* Each of these gives NULL for what the registry does not have. */
const char *condition_of_capability(uint32_t capability);
const char *condition_of_spirv_extension(const char *name);
const char *condition_of_extension(const char *name);
const char *condition_of_dynamic_state(uint32_t state); /* only for one that needs a feature */

#endif
