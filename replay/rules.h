/* Checks the members of a create info against a device's features, limits and formats. */
#ifndef SPVCACHE_REPLAY_RULES_H
#define SPVCACHE_REPLAY_RULES_H

#include "recording/decode.h"
#include "replay/device.h"

typedef struct RuleIndex {
    const Device *device;
    uint8_t *first_rules; /* for each member of the schema: 1 + the index of a rule, or 0 */
} RuleIndex;

void rules_open(RuleIndex *index, const Device *device);
void rules_close(RuleIndex *index);

bool rules_check(const RuleIndex *index, const Decoded *decoded, ReplayOutcome *outcome);

#endif
