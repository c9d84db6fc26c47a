/*
 * An index over a module's words: definitions, decorations and the use of variables. Lookups are
 * total: whatever a malformed module lacks reads as 0.
 */
#ifndef SPVCACHE_TOOLS_VERIFY_REFLECT_H
#define SPVCACHE_TOOLS_VERIFY_REFLECT_H

#include "ir/raw.h"
#include "tools/verify/fail.h"
#include "tools/verify/types.h"

enum { REFLECT_MAX_DEPTH = 64 };

/* As a member: the id itself. As a decoration's value: there is no such decoration. */
#define REFLECT_NONE UINT32_MAX

typedef struct ReflectId {
    uint32_t definition;   /* word offset, for types, constants and variables */
    uint32_t used_members; /* of a variable: a bit for each member that code reaches */
    uint32_t variable;     /* the variable that this pointer, image or sampler comes from */
    uint32_t sampler;      /* of a sampled image: the variable that its sampler comes from */
    bool compares_depth;   /* of a variable: takes part in depth comparisons */
} ReflectId;

typedef struct ReflectDecoration {
    uint32_t target;
    uint32_t member;
    uint32_t kind;
    uint32_t value;
    uint32_t group; /* if not 0, this entry stands for that group's decorations */
    uint32_t next;  /* in the same list; 0 ends it */
} ReflectDecoration;

typedef struct Reflection {
    Arena *arena;    /* holds it, and all that is derived from it */
    uint32_t *words; /* in host byte order */
    RawModule raw;   /* of those */
    uint32_t bound;
    ReflectId *ids;
    ReflectDecoration *decorations;
    uint32_t decoration_count;
    uint32_t *decoration_lists; /* a head for each word, by a hash of target and member */
    const VerifyOptions *options;

    SpvExecutionModel model;
    uint32_t entry_function;
    const char *entry_name;
    uint32_t entry_count; /* of those that could have been chosen */
    const uint32_t *interface;
    uint32_t interface_count;
} Reflection;

/* Not one list for each id, since a struct may have thousands of members. */
static inline uint32_t *reflect_decoration_list(const Reflection *module, uint32_t id,
                                                uint32_t member)
{
    return &module->decoration_lists[(id * 0x9E3779B1U + member) % module->raw.word_count];
}

/* Indexes the module and picks its entry point. The options must outlast the result. */
const Reflection *reflect_module(Arena *arena, VerifyModule bytes, const VerifyOptions *options);

/* What is known of an id; all zero for one out of range. */
const ReflectId *reflect_id(const Reflection *module, uint32_t id);

/* The opcode, and any word, of the instruction that defines `id`. */
SpvOp reflect_op(const Reflection *module, uint32_t id);
uint32_t reflect_word(const Reflection *module, uint32_t id, uint32_t index);

/* The members of a struct type, or the type that a variable holds. */
uint32_t reflect_member_count(const Reflection *module, uint32_t type);
uint32_t reflect_variable_type(const Reflection *module, uint32_t variable);

/* The decoration's first operand, 0 if it takes none, or REFLECT_NONE. */
uint32_t reflect_decoration(const Reflection *module, uint32_t id, uint32_t member,
                            SpvDecoration kind);
bool reflect_decorated(const Reflection *module, uint32_t id, SpvDecoration kind);

/* An array type's length once specialized; 0 for a runtime array or a computed length. */
uint32_t reflect_array_length(const Reflection *module, uint32_t type);

/* The entry point's OpExecutionMode of that kind; its length is 0 if there is none. */
RawInst reflect_execution_mode(const Reflection *module, SpvExecutionMode mode);

/* The caller's value for a specialization constant, or NULL. */
const VerifyConstant *reflect_specialization(const Reflection *module, uint32_t id);

#endif
