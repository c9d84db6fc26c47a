/* Everything that is checked before the driver sees an object, beyond what the decoder does. */
#ifndef SPVCACHE_REPLAY_CHECKS_H
#define SPVCACHE_REPLAY_CHECKS_H

#include "replay/items.h"
#include "replay/rules.h"

typedef struct Checker {
    Items *items;
    RuleIndex rules;
    ShaderReader reader;
} Checker;

/* Whether the device has the extensions, features and formats for an item and all that it needs.
 * If not, the item is refused. */
bool checker_check_support(Checker *checker, Item *item);

/* For a supported item: whether its modules are well formed, and fit their layouts and the
 * device's limits. A failure leaves it supported, since another use may be excused from this. */
bool checker_check_fit(Checker *checker, Item *item, ReplayOutcome *outcome);

#endif
