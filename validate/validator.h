/*
 * What the groups of rules share. The module is as ir/read.h promises and is never edited, so args
 * need no operand(), and the ids from FIRST_INSTRUCTION to `read_count` are its instructions in
 * order.
 */
#ifndef SPVCACHE_VALIDATE_VALIDATOR_H
#define SPVCACHE_VALIDATE_VALIDATOR_H

#include "ir/module.h"
#include "validate/options.h"
#include "validate/type_facts.h"

enum { CAPABILITY_LIMIT = 8192 };

typedef struct Validator {
    Module *m;
    ValidateOptions options; /* with what they imply filled in */
    bool is_vulkan;
    uint64_t capabilities[CAPABILITY_LIMIT / 64]; /* a bit if it is declared or implied */
    bool *extensions;                             /* for each of requirement_extensions */
    bool is_newer; /* it declares an extension that our grammar lacks */
    SpvAddressingModel addressing_model;
    SpvMemoryModel memory_model;
    Id first_function; /* `read_count` if it has none */
    TypeFacts *type_facts;
} Validator;

/* Ends the validation. The text states the rule; the opcode, id and offset are added to it. */
#define REFUSE(v, id, ...) module_reject((v)->m, id, __VA_ARGS__)
#define REQUIRE(v, id, condition, ...) ((condition) ? (void)0 : REFUSE(v, id, __VA_ARGS__))

/* The number that the module itself has for an id, to print after a percent sign. */
static inline uint32_t source_id(const Validator *v, Id id)
{
    return id < v->m->read_count ? v->m->source_ids[id] : 0;
}

static inline bool has_capability(const Validator *v, SpvCapability capability)
{
    return (uint32_t)capability < CAPABILITY_LIMIT &&
           (v->capabilities[capability / 64] >> capability % 64 & 1);
}

bool has_extension(const Validator *v, const char *name);

/* All zeros for what is no type, or has not been reached by validate_instructions(). */
static inline const TypeFacts *type_facts(const Validator *v, Id type)
{
    return &v->type_facts[type < v->first_function ? type : 0];
}

/* Whether they are the same, or structs or arrays that differ in decorations alone. */
bool types_match_logically(const Validator *v, Id a, Id b);

#endif
