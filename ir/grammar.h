/* Facts about opcodes. The tables come from grammar/generate.py at build time. */
#ifndef SPVCACHE_IR_GRAMMAR_H
#define SPVCACHE_IR_GRAMMAR_H

#include <stdbool.h>
#include <stdint.h>

#include "spirv_names.h"

typedef enum OpKind {
    KIND_UNKNOWN, /* not in the grammar */
    KIND_PREAMBLE,
    KIND_ENTRY,
    KIND_DEBUG,
    KIND_ANNOTATION,
    KIND_TYPE,
    KIND_CONSTANT,
    KIND_SPEC_CONSTANT,
    KIND_SPECIAL, /* loads, phis, labels and the like, which passes know one by one */
    KIND_TERMINATOR,
    KIND_PURE,    /* a function of its operands */
    KIND_TEXTURE, /* pure as long as no image is written */
    KIND_READ,    /* changes nothing, but may answer differently each time */
    KIND_OPAQUE,  /* stays where it is and may touch any memory */
} OpKind;

typedef enum OpFlag {
    OP_HAS_TYPE = 1 << 0,
    OP_HAS_RESULT = 1 << 1,
    OP_COMMUTATIVE = 1 << 2,
    OP_LANEWISE = 1 << 3,   /* lane n of the result depends on lane n of vector operands alone */
    OP_CONVERGENT = 1 << 4, /* depends on which invocations run it together */
    OP_GUARDED = 1 << 5,    /* undefined for some operands, so it must not be run on a guess */
    OP_REVIEWED = 1 << 6,   /* needs no capability, or one that is on the allow-list */
    OP_TAKES_FUNCTION = 1 << 7, /* is no OpFunctionCall, but may run functions among its operands */
} OpFlag;

/* An OpNop of the input, since that opcode marks removed records. The grammar skips this number. */
enum { OP_KEPT_NOP = 9 };

/*
 * Operands are counted after the type and the result. The `fixed` ones are single words that are
 * always there; `tail` spells out the rest: i an id, l a literal, s a string, I and L ids or
 * literals to the end, and a digit for a mask whose bits bring operands of their own.
 */
typedef struct OpInfo {
    uint8_t kind;
    uint8_t flags;
    uint8_t required; /* least number of operands */
    uint8_t fixed;
    uint16_t id_end; /* as in Inst, for the fixed operands */
    uint16_t holes;
    char tail[8];
} OpInfo;

/* Where an instruction may follow another of the same place, with nothing else to check or note. */
typedef enum OpPlace {
    PLACE_VARIES,
    PLACE_GLOBALS,
    PLACE_BLOCK,
    PLACE_NAMES, /* these two have one id, their target, which may be any */
    PLACE_DECORATIONS,
} OpPlace;

/*
 * What reading and writing need of an OpInfo, worked out ahead. An instruction has a usual length
 * if that tells which of its args are ids, and its opcode is reviewed and declares no feature.
 */
typedef struct OpShape {
    uint16_t id_end;
    uint16_t holes;
    uint16_t least_length;  /* in words */
    uint16_t usual_lengths; /* how many there are, from the least on */
    uint16_t id_tail;       /* all ones if words past the least length are ids, else 0 */
    uint16_t leading;       /* words before the args: 2 with a result, 3 with a type as well */
    uint32_t place;
} OpShape;

/* An extended instruction that has literal operands, spelt out as in OpInfo. */
typedef struct ExtendedOp {
    char set[24];
    uint32_t number;
    char operands[20];
} ExtendedOp;

typedef struct GrammarName {
    uint32_t value;
    bool reviewed;
    char name[75];
} GrammarName;

typedef enum GrammarSet {
    GRAMMAR_OPCODE,
    GRAMMAR_CAPABILITY,
    GRAMMAR_DECORATION,
    GRAMMAR_EXECUTION_MODE,
    GRAMMAR_FIRST_MASK, /* a mask's digit is added to it */
} GrammarSet;

#pragma GCC visibility push(hidden)
extern const OpInfo grammar_ops[];
extern const OpShape grammar_shapes[];
extern const uint32_t grammar_op_limit;
/*
 * For mask digit and bit: the operands that it brings, after "!" if it is not reviewed, or "?" for
 * a bit not in the grammar.
 */
extern const char grammar_mask_operands[][32][8];
extern const ExtendedOp grammar_extended_ops[];
extern const uint32_t grammar_extended_op_count;
/* Set s is the range grammar_name_starts[s] to [s + 1], sorted by value. */
extern const GrammarName grammar_names[];
extern const uint32_t grammar_name_starts[];
/* Sorted by name. */
extern const GrammarName grammar_extensions[];
extern const uint32_t grammar_extension_count;
#pragma GCC visibility pop

/* NULL if the grammar lacks the value. */
const GrammarName *grammar_find(GrammarSet set, uint32_t value);
bool grammar_knows_op(uint32_t op);
const char *grammar_op_name(uint32_t op);
bool grammar_extension_reviewed(const char *name);

#endif
