/* The groups of rules, in the order in which they run. Each may rely on those before it. */
#ifndef SPVCACHE_VALIDATE_RULES_H
#define SPVCACHE_VALIDATE_RULES_H

#include "validate/validator.h"

/* Fills in the validator's capabilities and models. */
void validate_preamble(Validator *v);
void validate_requirements(const Validator *v);

/* The types of results and operands. Needs decorations_index(), and fills in the facts of types. */
void validate_instructions(Validator *v);

/* Functions, control flow, decorations, entry points and layouts. It must come last. */
void validate_structure(Validator *v);

#endif
