/*
 * The Vulkan structures that objects are made from, as generated from the registry into
 * registry.inc. Rows refer to each other by index, so that loading them takes no relocation.
 * Indices change when the table is made again: never store one. The names are in schema_names.h.
 */
#ifndef SPVCACHE_RECORDING_SCHEMA_H
#define SPVCACHE_RECORDING_SCHEMA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NO_STRUCTURE_TYPE UINT32_MAX

typedef enum Treatment {
    STRUCTURE_RECORDED,
    STRUCTURE_SKIPPED, /* outputs, callbacks, debug names, ways to give code; it has no members */
    STRUCTURE_REFUSED, /* it means nothing in another process, so its object is left out; ditto */
} Treatment;

/* When something is ignored, which ignored.c works out. */
typedef enum Rule {
    RULE_NONE,
    /* These depend on the member's own structure. */
    RULE_UNLESS_VALID,
    RULE_PROGRAM_NAME,
    RULE_IMMUTABLE_SAMPLERS,
    RULE_SAMPLE_ORDERS,
    RULE_FLAGS_2,
    /* These depend on the whole pipeline. */
    RULE_FLAGS,
    RULE_LAYOUT,
    RULE_RENDER_PASS,
    RULE_STAGES,
    RULE_VERTEX_INPUT,
    RULE_INPUT_ASSEMBLY,
    RULE_TESSELLATION,
    RULE_VIEWPORT,
    RULE_VIEWPORTS,
    RULE_SCISSORS,
    RULE_RASTERIZATION,
    RULE_MULTISAMPLE,
    RULE_DEPTH_STENCIL,
    RULE_COLOR_BLEND,
    RULE_BLEND_ATTACHMENTS,
    RULE_SHADING_RATE,
    RULE_FRAGMENT_SHADER,
    RULE_RENDERING,
    RULE_RENDERING_INPUTS,
    RULE_RENDERING_OUTPUTS,
} Rule;

typedef struct Structure {
    uint32_t type; /* its sType, or NO_STRUCTURE_TYPE if it has neither sType nor pNext */
    uint16_t size;
    uint16_t first_member;
    uint8_t member_count; /* without sType and pNext */
    uint8_t treatment;
    uint8_t rule;        /* for one in a chain */
    uint16_t extends[4]; /* 1 + the index of each structure in whose chain it may be */
} Structure;

/* What one element of a member is. */
typedef enum MemberType {
    MEMBER_U8, /* also the bytes behind a void pointer */
    MEMBER_U16,
    MEMBER_U32,
    MEMBER_I32,
    MEMBER_U64,
    MEMBER_SIZE,
    MEMBER_FLOAT,
    MEMBER_BOOL,
    MEMBER_ENUM, /* `target` is an enumeration, here and for the next three */
    MEMBER_BIT,  /* a Vk...FlagBits: one bit of 32 */
    MEMBER_FLAGS,
    MEMBER_FLAGS64,
    MEMBER_STRING,  /* a const char * */
    MEMBER_HANDLE,  /* 64 bits; `target` is an ObjectKind */
    MEMBER_STRUCT,  /* `target` is an index into schema_structures, here and for the next */
    MEMBER_UNION,   /* the sibling `length` selects the member whose own `length` is that value */
    MEMBER_CODE,    /* the pCode of a shader object */
    MEMBER_OMITTED, /* never read, and zero when decoded: layers, queues, a derivative's base */
} MemberType;

typedef enum MemberShape {
    SHAPE_INLINE,      /* `count` elements in place; mostly 1 */
    SHAPE_POINTER,     /* to one element */
    SHAPE_ARRAY,       /* a pointer to as many as the earlier sibling `length` says */
    SHAPE_SAMPLE_MASK, /* the same, but one element for each 32 samples */
} MemberShape;

typedef struct Member {
    uint16_t offset;
    uint16_t target;
    uint8_t type;
    uint8_t shape;
    uint8_t count;
    uint8_t length; /* an index among the structure's members */
    bool optional;  /* it may be null or zero */
    /* When Vulkan ignores it; for ignored.c. Each is 0 if it does not apply. */
    uint8_t rule;
    uint8_t dynamic; /* 1 + the place among its enumeration of the dynamic state that replaces it */
    uint8_t enable;  /* 1 + the index of the sibling that turns it on */
} Member;

/* A valid value of an enumeration. For bits and flags it is the position of a bit. */
typedef struct Enumerant {
    uint32_t value;
} Enumerant;

typedef struct Enumeration {
    uint16_t first, count; /* in schema_enumerants */
} Enumeration;

extern const Structure schema_structures[]; /* by rising type */
extern const size_t schema_structure_count;
extern const Member schema_members[];
extern const Enumeration schema_enumerations[];
extern const Enumerant schema_enumerants[];

/* NULL for an sType that is not in the table. */
const Structure *schema_find(uint32_t type);

static inline const Member *schema_members_of(const Structure *structure)
{
    return &schema_members[structure->first_member];
}

/* Whether a recorded structure belongs in the pNext chain of `head`. */
bool schema_extends(const Structure *link, const Structure *head);

size_t schema_element_size(const Member *member);

/* For an element that is a number or a handle. A float goes as its bits. */
uint64_t schema_load(const Member *member, const void *element);
void schema_store(const Member *member, void *element, uint64_t value);

/* How many elements the member has, or points to unless it is null, in the structure at `base`. */
uint64_t schema_length(const Structure *structure, const Member *member, const void *base);

/* The member of a MEMBER_UNION that is in use, or NULL. */
const Member *schema_selected(const Structure *structure, const Member *member, const void *base);

/* NULL if the enumeration, which is a member's `target`, has no such value. */
const Enumerant *schema_enumerant(uint16_t enumeration, uint32_t value);

/* 1 + the place of a VkDynamicState among its enumeration, or 0 for an unknown one. */
unsigned schema_dynamic_state(uint32_t state);

/* Whether only some values are valid. */
static inline bool schema_has_enumerants(const Member *member)
{
    return member->type >= MEMBER_BOOL && member->type <= MEMBER_FLAGS64;
}

/* Whether it is a VkShaderStageFlags, in which VK_SHADER_STAGE_ALL sets bits that have no name. */
bool schema_is_stage_mask(const Member *member);

/* False for a Boolean, an enumeration or flags with a value that the registry does not have. */
bool schema_is_valid(const Member *member, uint64_t value);

#endif
