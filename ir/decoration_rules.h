/* Where a decoration may stand, and with which others. spirv-val asks this only of those that are
 * given directly, so it also tells whether a group's can be written out. */
#ifndef SPVCACHE_IR_DECORATION_RULES_H
#define SPVCACHE_IR_DECORATION_RULES_H

#include "ir/edit.h"

/* A decoration's bit in a set. The core's have their own numbers, and these follow them. */
#define NOTE(name) ((uint64_t)1 << SpvDecoration##name)
#define LATER_NOTE(name) ((uint64_t)1 << LATER_##name)
#define INTERPOLATION (NOTE(Flat) | NOTE(NoPerspective) | NOTE(Centroid) | NOTE(Sample))
enum {
    LATER_FIRST = 48,
    LATER_NoSignedWrap = LATER_FIRST,
    LATER_NoUnsignedWrap,
    LATER_NonUniform,
    LATER_RestrictPointer,
    LATER_AliasedPointer,
    LATER_PerPrimitiveEXT,
    LATER_PerVertexKHR,
    LATER_ArrayStrideIdEXT,
    LATER_OffsetIdEXT,
    LATER_CounterBuffer,
};

#define TAKING_IDS                                                                                 \
    (NOTE(UniformId) | NOTE(AlignmentId) | NOTE(MaxByteOffsetId) | LATER_NOTE(CounterBuffer) |     \
     LATER_NOTE(ArrayStrideIdEXT) | LATER_NOTE(OffsetIdEXT))
/* One target may have several of each. */
#define REPEATABLE (NOTE(FuncParamAttr) | (TAKING_IDS & ~LATER_NOTE(OffsetIdEXT)))

/* 0 if no rule is about it. */
uint64_t decoration_bit(SpvDecoration kind);

/* Takes a decoration with its parameters. What is wrong, as in "needs a variable", or NULL. */
const char *decoration_misplaced(const Module *m, Id target, Args words, bool is_shader,
                                 bool is_vulkan);

bool decoration_suits_members(SpvDecoration kind);

/* The names of two in the set that exclude each other, or NULL. */
const char *decorations_exclusive(uint64_t bits);

#endif
