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

/* Checks an item and all that it needs, each once. False if it is refused. */
bool checker_check(Checker *checker, Item *item);

#endif
