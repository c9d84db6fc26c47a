/* Goes by words alone, so that it also serves for modules that the reader declines. */
#include "tools/explain/opcodes.h"

#include "ir/grammar.h"
#include "ir/raw.h"
#include "tools/common/alloc.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum Kind {
    PREAMBLE,
    DEBUG,
    DECORATIONS,
    TYPES,
    CONSTANTS,
    FUNCTIONS,
    CONTROL,
    MEMORY,
    ARITHMETIC,
    EXTENDED,
    IMAGES,
    OTHER,
} Kind;

const char *const opcodes_kinds[] = {
    "preamble", "debug",      "decorations", "types",  "constants", "functions", "control",
    "memory",   "arithmetic", "extended",    "images", "other",     NULL,
};

static OpcodeCounts *widen(OpcodeCounts *counts, uint32_t limit)
{
    counts = alloc_checked(realloc(counts, sizeof *counts + limit * sizeof *counts->by_opcode));
    while (counts->limit < limit)
        counts->by_opcode[counts->limit++] = 0;
    return counts;
}

OpcodeCounts *opcodes_count(const void *code, size_t size)
{
    OpcodeCounts *counts = alloc_array(1, sizeof *counts);
    RawModule module = raw_module(code, size);
    FOR_RAW_INSTS (inst, module) {
        if (inst.op >= counts->limit)
            counts = widen(counts, inst.op + 1);
        counts->by_opcode[inst.op]++;
        counts->total++;
    }
    return counts;
}

OpcodeName opcodes_name(uint32_t op)
{
    OpcodeName name;
    const GrammarName *known = grammar_find(GRAMMAR_OPCODE, op);
    if (known)
        snprintf(name.text, sizeof name.text, "%s", known->name);
    else
        snprintf(name.text, sizeof name.text, "Op%u", op);
    return name;
}

/* The grammar's kinds say what a pass may do with an instruction, which is not all a reader asks.
 */
static Kind kind_by_grammar(uint32_t op)
{
    static const Kind kinds[KIND_OPAQUE + 1] = {
        [KIND_UNKNOWN] = OTHER,
        [KIND_PREAMBLE] = PREAMBLE,
        [KIND_ENTRY] = PREAMBLE,
        [KIND_DEBUG] = DEBUG,
        [KIND_ANNOTATION] = DECORATIONS,
        [KIND_TYPE] = TYPES,
        [KIND_CONSTANT] = CONSTANTS,
        [KIND_SPEC_CONSTANT] = CONSTANTS,
        [KIND_SPECIAL] = OTHER,
        [KIND_TERMINATOR] = CONTROL,
        [KIND_PURE] = ARITHMETIC,
        [KIND_TEXTURE] = IMAGES,
        [KIND_READ] = OTHER,
        [KIND_OPAQUE] = OTHER,
    };
    const char *name = grammar_op_name(op);
    if (strstr(name, "OpImage") || op == SpvOpSampledImage)
        return IMAGES;
    if (strstr(name, "OpAtomic") || strstr(name, "AccessChain") || strstr(name, "OpCopyMemory"))
        return MEMORY;
    if (strstr(name, "OpFunction"))
        return FUNCTIONS;
    return op < grammar_op_limit ? kinds[grammar_ops[op].kind] : OTHER;
}

size_t opcodes_kind_of(uint32_t op)
{
    switch (op) {
    case SpvOpLine:
    case SpvOpNoLine:
        return DEBUG;
    case SpvOpTypeForwardPointer:
        return TYPES;
    case SpvOpUndef:
        return CONSTANTS;
    case SpvOpLabel:
    case SpvOpPhi:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
        return CONTROL;
    case SpvOpVariable:
    case SpvOpLoad:
    case SpvOpStore:
    case SpvOpArrayLength:
        return MEMORY;
    case SpvOpExtInst:
        return EXTENDED;
    default:
        return kind_by_grammar(op);
    }
}

uint32_t opcodes_of_kind(const OpcodeCounts *counts, size_t kind)
{
    uint32_t count = 0;
    for (uint32_t op = 0; op < counts->limit; op++)
        if (counts->by_opcode[op] > 0 && opcodes_kind_of(op) == kind)
            count += counts->by_opcode[op];
    return count;
}
