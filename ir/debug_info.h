/*
 * NonSemantic.Shader.DebugInfo while a module is optimized. None of it is among the instructions,
 * so no pass can depend on it: debug_read.h takes it out, debug.h keeps it true, and debug_write.h
 * puts it back. A *number* is an id as the input spells it.
 */
#ifndef SPVCACHE_IR_DEBUG_INFO_H
#define SPVCACHE_IR_DEBUG_INFO_H

#include "ir/list.h"

/* The instructions that are looked into. The others are carried along as they are. */
typedef enum DebugOp {
    DEBUG_INFO_NONE = 0,
    DEBUG_COMPILATION_UNIT = 1,
    DEBUG_TYPE_BASIC = 2,
    DEBUG_TYPE_VECTOR = 6,
    DEBUG_TYPE_FUNCTION = 8,
    DEBUG_TYPE_COMPOSITE = 10,
    DEBUG_TYPE_MEMBER = 11,
    DEBUG_TYPE_INHERITANCE = 12,
    DEBUG_LAST_TYPE = 17,
    DEBUG_GLOBAL_VARIABLE = 18,
    DEBUG_FUNCTION = 20,
    DEBUG_LEXICAL_BLOCK = 21,
    DEBUG_SCOPE = 23,
    DEBUG_NO_SCOPE = 24,
    DEBUG_INLINED_AT = 25,
    DEBUG_LOCAL_VARIABLE = 26,
    DEBUG_INLINED_VARIABLE = 27,
    DEBUG_DECLARE = 28,
    DEBUG_VALUE = 29,
    DEBUG_OPERATION = 30,
    DEBUG_EXPRESSION = 31,
    DEBUG_SOURCE = 35,
    DEBUG_FUNCTION_DEFINITION = 101,
    DEBUG_LINE = 103,
    DEBUG_NO_LINE = 104,
    DEBUG_TYPE_MATRIX = 108,
    DEBUG_LAST_KNOWN = DEBUG_TYPE_MATRIX,
} DebugOp;

/* Words of an OpExtInst, and operands of both kinds of variable. */
enum { DEBUG_RESULT_WORD = 2, DEBUG_OP_WORD = 4, DEBUG_OPERAND_WORD = 5 };
enum { DEBUG_PARENT_OPERAND = 5, DEBUG_MEMORY_OPERAND = 7, DEBUG_LINE_OPERANDS = 5 };

/* What was taken out of the input. It never changes, and all copies of a module share it. */
typedef struct DebugInput {
    const uint32_t *words; /* the caller's, so source text is copied only into the output */
    uint32_t word_count;
    uint32_t bound;
    uint32_t *offsets; /* by number: of a string, a 32-bit constant or one of `globals` */
    uint32_t *records; /* by number: its id in the module that was read, or 0 */
    List globals;      /* offsets of the debug instructions that belong to no function */
    List extensions;   /* offsets of those that the set needs */
    uint32_t import;   /* its offset */
} DebugInput;

/* One inlined call. It never changes. */
typedef struct DebugFrame {
    uint32_t line; /* the number of a constant, or 0 */
    uint32_t scope;
    struct DebugFrame *caller;
    uint32_t depth;
    uint32_t index; /* among the module's frames */
} DebugFrame;

/* The latest copy that inlining has made of a frame, and the call that it is for. */
typedef struct InlinedFrame {
    DebugFrame *copy;
    const DebugFrame *call;
} InlinedFrame;

typedef struct DebugLocation {
    uint32_t line;     /* the offset of a DebugLine, or 0 */
    uint32_t scope;    /* a number, or 0 */
    DebugFrame *frame; /* NULL unless it was inlined */
} DebugLocation;

enum { DEEPEST_DEBUG_PART = 6 };

/* A variable of the source, or a member of one. */
typedef struct DebugPart {
    uint32_t variable; /* a number */
    bool is_global;
    uint8_t depth;
    uint16_t indices[DEEPEST_DEBUG_PART];
} DebugPart;

/* Says that a pointer leads to a part. Lists of these never change, so they can be shared. */
typedef struct DebugDeclaration {
    const struct DebugDeclaration *next;
    DebugPart part;
    DebugLocation at; /* its frame tells which call's variable is meant */
} DebugDeclaration;

/* An id, or how to make a value that has none. All zero is a value that is not known. */
typedef struct DebugValue {
    uint32_t id;
    bool of_input; /* a global, by its id in the module that was read */
    const struct DebugRecipe *recipe;
} DebugValue;

/* As an Inst. A literal is the `id` of its arg. It never changes. */
typedef struct DebugRecipe {
    uint16_t op, count, id_end, holes;
    DebugValue type;
    DebugValue args[];
} DebugRecipe;

typedef enum DebugEventKind {
    DEBUG_ASSIGNED, /* the part has this value from here on */
    DEBUG_RESTATED, /* the same, but what was said before is still true */
    DEBUG_ALIASED,  /* it is another name of the global variable that is the value */
    DEBUG_HIDDEN,   /* its memory is out of date, until the next of these: */
    DEBUG_SHOWN,
} DebugEventKind;

/* What happens to a variable between two instructions. */
typedef struct DebugEvent {
    struct DebugEvent *next; /* they form a ring, which is named by its last */
    DebugEventKind kind;
    uint32_t expression; /* a number; 0 for an empty one */
    DebugPart part;
    DebugLocation at; /* as for a declaration */
    DebugValue value;
} DebugEvent;

/* What is known of one id. */
typedef struct DebugSite {
    DebugLocation at;   /* for an OpFunction, the scope is its DebugFunction */
    DebugEvent *events; /* after it; for a label, after the block's phis and variables */
    const DebugDeclaration *declarations;
    uint16_t op, id_end; /* that it had when it last left a ring */
    bool is_spoiled;     /* it, or each value of this type, is no longer what the source had */
} DebugSite;

static inline const uint32_t *debug_operands(const DebugInput *input, uint32_t offset)
{
    return input->words + offset + DEBUG_OPERAND_WORD;
}

/* False, with no change, if the part cannot be named. */
static inline bool debug_part_push(DebugPart *part, uint32_t index)
{
    if (part->depth == DEEPEST_DEBUG_PART || index > UINT16_MAX)
        return false;
    part->indices[part->depth++] = index;
    return true;
}

/* First to last. The body may put `event` in another ring. */
#define FOR_EVENTS(event, ring)                                                                    \
    for (DebugEvent *event##_last = (ring), *event = event##_last ? event##_last->next : NULL,     \
                    *event##_next;                                                                 \
         (event) && (event##_next = (event) == event##_last ? NULL : (event)->next, 1);            \
         (event) = event##_next)

#define FOR_DECLARATIONS(declaration, m, id)                                                       \
    for (const DebugDeclaration *declaration = (m)->sites[id].declarations; declaration;           \
         (declaration) = (declaration)->next)

#endif
