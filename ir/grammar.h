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

/* What an instruction is to the order of a module, as far as its opcode tells. */
typedef enum OpPlace {
    PLACE_VARIES = 0,    /* the reader has to look at it */
    PLACE_NAME = 1 << 0, /* these two have one id, their target, which may be any */
    PLACE_DECORATION = 1 << 1,
    PLACE_GLOBAL = 1 << 2,
    PLACE_PHI = 1 << 3,
    PLACE_BODY = 1 << 4, /* anything in a block that has no place of its own */
    PLACE_BRANCH = 1 << 5,
    PLACE_CONDITIONAL = 1 << 6,
    PLACE_SWITCH = 1 << 7,
    /* No opcode has these: a label joins no ring, and a variable's storage class decides. */
    PLACE_LABEL = 1 << 8,
    PLACE_LOCAL = 1 << 9,

    PLACES_WITH_TARGET = PLACE_NAME | PLACE_DECORATION,
    PLACES_IN_BODY = PLACE_BODY | PLACE_BRANCH | PLACE_CONDITIONAL | PLACE_SWITCH,
} OpPlace;

/*
 * What reading and writing need of an OpInfo, worked out ahead. An instruction has a usual length
 * if that tells which of its args are ids, and its opcode is reviewed and declares no feature.
 */
typedef struct OpShape {
    struct {
        uint16_t op, count, id_end, holes; /* the start of an Inst */
    } shortest, per_word;   /* at the least usual length; what each further word adds */
    uint16_t least_length;  /* in words */
    uint16_t usual_lengths; /* how many there are, from the least on */
    uint16_t place;
    uint16_t followers; /* the places that may come next */
    uint32_t leading;   /* words before the args: 2 with a result, 3 with a type as well */
    uint32_t type_bit;  /* the highest, if it declares a type */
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

enum { GRAMMAR_VALUE_LIMIT = 8192 }; /* of the reviewed ones */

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
/* For the sets before the masks. */
extern const uint64_t grammar_reviewed_bits[][GRAMMAR_VALUE_LIMIT / 64];
/* Sorted by name. */
extern const GrammarName grammar_extensions[];
extern const uint32_t grammar_extension_count;
#pragma GCC visibility pop

static inline bool grammar_is_reviewed(GrammarSet set, uint32_t value)
{
    return value < GRAMMAR_VALUE_LIMIT && grammar_reviewed_bits[set][value / 64] >> value % 64 & 1;
}

/* NULL if the grammar lacks the value. */
const GrammarName *grammar_find(GrammarSet set, uint32_t value);
bool grammar_knows_op(uint32_t op);
const char *grammar_op_name(uint32_t op);
bool grammar_extension_reviewed(const char *name);

#endif
