/* The rules for operands that are not all constants, and some likely ones that would be wrong. */
#include "tests/folding/folding.h"

// clang-format off
#define ONLY(flags, signature, code, becomes) {signature, code, flags, NULL, SpvOp##becomes}
#define RULE(signature, code, becomes) ONLY(0, signature, code, becomes)
#define STAYS(signature, op) ONLY(UNSOUND, signature, "Op" #op, op)
/* With the fixed value on either side. */
#define EITHER(type, op, value, becomes) \
    RULE(#type " " #type " " #type "=" #value, "Op" #op, becomes), \
    RULE(#type " " #type "=" #value " " #type, "Op" #op, becomes)
/* With one value on both sides. */
#define SELF(result, type, op, becomes) \
    RULE(#result " " #type, "$r = Op" #op " @" #result " $a $a", becomes)
#define TWICE(type, op) \
    RULE(#type " " #type, "$x = Op" #op " @" #type " $a\n$r = Op" #op " @" #type " $x", Load)
#define PICKS(type, name) RULE(#type " " #type, "$r = OpExtInst @" #type " %glsl " #name " $a $a", Load)
#define NEGATED(type, op, becomes) \
    RULE("b " #type " " #type, "$x = Op" #op " @b $a $b\n$r = OpLogicalNot @b $x", becomes)
#define OPPOSITES(type, one, other) NEGATED(type, one, other), NEGATED(type, other, one)
#define REGROUPED(op) \
    RULE("i i i=100 i=-27", "$x = Op" #op " @i $a $b\n$r = Op" #op " @i $x $c", op), \
    RULE("u i u=-68 i=26", "$x = Op" #op " @i $b $a\n$r = Op" #op " @u $c $x", op)
#define SHIFT(op) RULE("i i u=0", "Op" #op, Load), RULE("i i=0 u", "Op" #op, Constant)
#define NEGATED_TERM(type, negate, add, subtract) \
    RULE(type " " type " " type, "$x = Op" #negate " @" type " $b\n$r = Op" #add " @" type " $a $x", subtract), \
    RULE(type " " type " " type, "$x = Op" #negate " @" type " $b\n$r = Op" #add " @" type " $x $a", subtract), \
    RULE(type " " type " " type, "$x = Op" #negate " @" type " $b\n$r = Op" #subtract " @" type " $a $x", add)
#define COMPARED_SELECT(op, value, becomes) \
    ONLY(ONLY_SCALAR, "b b i=5 i=-1 i=" #value, "$x = OpSelect @i $a $b $c\n$r = Op" #op " @b $x $d", becomes)

const Rule identity_rules[] = {
    EITHER(f, FMul, 1, Load), EITHER(f, FMul, -1, FNegate), EITHER(f, FAdd, -0, Load),
    RULE("f f f=1", "OpFDiv", Load),
    RULE("f f f=0", "OpFSub", Load),
    RULE("f f=-0 f", "OpFSub", FNegate),
    ONLY(ONLY_VECTOR, "f f F=1", "OpVectorTimesScalar", Load),
    ONLY(ONLY_VECTOR, "f f F=-1", "OpVectorTimesScalar", FNegate),
    TWICE(f, FNegate), NEGATED_TERM("f", FNegate, FAdd, FSub),
    SELF(b, f, FOrdLessThan, Constant), SELF(b, f, FOrdGreaterThan, Constant),
    SELF(b, f, FOrdNotEqual, Constant), SELF(b, f, FUnordEqual, Constant),
    SELF(b, f, FUnordLessThanEqual, Constant), SELF(b, f, FUnordGreaterThanEqual, Constant),
    PICKS(f, FMin), PICKS(f, FMax), PICKS(f, NMin), PICKS(f, NMax),
    PICKS(u, UMin), PICKS(u, UMax), PICKS(i, SMin), PICKS(i, SMax),

    STAYS("f f f=0", FAdd), STAYS("f f f=-0", FSub), STAYS("f f f=1", FMod),
    STAYS("f f f=0", FMul), ONLY(UNSOUND, "f f", "$r = OpFSub @f $a $a", FSub),
    ONLY(UNSOUND, "b f", "$r = OpFOrdEqual @b $a $a", FOrdEqual),
    ONLY(UNSOUND, "b f", "$r = OpFUnordNotEqual @b $a $a", FUnordNotEqual),

    EITHER(i, IAdd, 0, Load), EITHER(i, IMul, 0, Constant), EITHER(u, IMul, 1, Load),
    EITHER(u, IMul, -1, SNegate),
    RULE("u i i=0", "OpIAdd", Bitcast),
    RULE("i i i=0", "OpISub", Load),
    RULE("u i=0 i", "OpISub", SNegate),
    SELF(i, i, ISub, Constant),
    RULE("u u u=1", "OpUDiv", Load), RULE("i i i=1", "OpSDiv", Load),
    RULE("u u u=1", "OpUMod", Constant), RULE("i i i=1", "OpSMod", Constant),
    RULE("i i i=1", "OpSRem", Constant),
    STAYS("u u u=-1", UDiv),

    EITHER(u, BitwiseAnd, 0, Constant), EITHER(i, BitwiseAnd, -1, Load), SELF(u, u, BitwiseAnd, Load),
    EITHER(u, BitwiseOr, 0, Load), EITHER(u, BitwiseOr, -1, Constant), SELF(i, i, BitwiseOr, Load),
    EITHER(i, BitwiseXor, 0, Load), EITHER(u, BitwiseXor, -1, Not), SELF(u, u, BitwiseXor, Constant),
    SHIFT(ShiftLeftLogical), SHIFT(ShiftRightLogical), SHIFT(ShiftRightArithmetic),

    EITHER(b, LogicalAnd, 0, Constant), EITHER(b, LogicalAnd, -1, Load), SELF(b, b, LogicalAnd, Load),
    EITHER(b, LogicalOr, 0, Load), EITHER(b, LogicalOr, -1, Constant), SELF(b, b, LogicalOr, Load),
    EITHER(b, LogicalEqual, 0, LogicalNot), EITHER(b, LogicalEqual, -1, Load),
    EITHER(b, LogicalNotEqual, 0, Load), EITHER(b, LogicalNotEqual, -1, LogicalNot),
    SELF(b, b, LogicalEqual, Constant), SELF(b, b, LogicalNotEqual, Constant),
    ONLY(ONLY_VECTOR, "b b b=5", "OpLogicalAnd", LogicalAnd),

    SELF(b, i, IEqual, Constant), SELF(b, i, INotEqual, Constant),
    SELF(b, i, SLessThan, Constant), SELF(b, i, SGreaterThan, Constant),
    SELF(b, i, SLessThanEqual, Constant), SELF(b, i, SGreaterThanEqual, Constant),
    SELF(b, u, ULessThan, Constant), SELF(b, u, UGreaterThan, Constant),
    SELF(b, u, ULessThanEqual, Constant), SELF(b, u, UGreaterThanEqual, Constant),
    RULE("b i i=0", "OpULessThan", Constant), RULE("b i=0 i", "OpUGreaterThan", Constant),
    RULE("b i=0 i", "OpULessThanEqual", Constant), RULE("b i i=0", "OpUGreaterThanEqual", Constant),
    STAYS("b u u=0", SLessThan),

    TWICE(i, SNegate), TWICE(u, Not), TWICE(b, LogicalNot),
    RULE("u i", "$x = OpNot @i $a\n$r = OpNot @u $x", Bitcast),
    OPPOSITES(i, IEqual, INotEqual), OPPOSITES(b, LogicalEqual, LogicalNotEqual),
    OPPOSITES(i, ULessThan, UGreaterThanEqual), OPPOSITES(i, UGreaterThan, ULessThanEqual),
    OPPOSITES(u, SLessThan, SGreaterThanEqual), OPPOSITES(u, SGreaterThan, SLessThanEqual),

    RULE("i i", "OpCopyObject", Load), RULE("u u", "OpBitcast", Load),
    RULE("f f", "$x = OpBitcast @u $a\n$r = OpBitcast @f $x", Load),
    RULE("u i", "$x = OpBitcast @w $a\n$r = OpBitcast @u $x", Bitcast),

    RULE("i b i", "$r = OpSelect @i $a $b $b", Load),
    ONLY(ONLY_SCALAR, "i b=1 i i", "OpSelect", Load), ONLY(ONLY_SCALAR, "i b=0 i i", "OpSelect", Load),
    ONLY(ONLY_VECTOR, "i b=6 i i", "OpSelect", VectorShuffle),
    RULE("i b i i", "$x = OpLogicalNot @b $a\n$r = OpSelect @i $x $b $c", Select),
    ONLY(ONLY_SCALAR, "b b b b=0", "OpSelect", LogicalAnd),
    ONLY(ONLY_SCALAR, "b b b=1 b", "OpSelect", LogicalOr),
    ONLY(ONLY_SCALAR, "b b b", "$r = OpSelect @b $a $b $a", LogicalAnd),
    ONLY(ONLY_SCALAR, "b b b", "$r = OpSelect @b $a $a $b", LogicalOr),
    COMPARED_SELECT(IEqual, 5, Load), COMPARED_SELECT(IEqual, -1, LogicalNot),
    COMPARED_SELECT(INotEqual, 5, LogicalNot), COMPARED_SELECT(INotEqual, -1, Load),

    REGROUPED(IAdd), REGROUPED(IMul), REGROUPED(BitwiseAnd), REGROUPED(BitwiseOr),
    REGROUPED(BitwiseXor), NEGATED_TERM("i", SNegate, IAdd, ISub),
    RULE("i i i", "$x = OpISub @i $a $b\n$r = OpIAdd @i $x $b", Load),
    RULE("u i i", "$x = OpIAdd @i $a $b\n$r = OpISub @u $x $b", Bitcast),

    ONLY(ONLY_VECTOR, "f f F", "$x = OpCompositeConstruct @f$*\n$r = OpFMul @f $a $x", VectorTimesScalar),
    ONLY(ONLY_VECTOR, "f f F", "$x = OpCompositeConstruct @f$*\n$r = OpFMul @f $x $a", VectorTimesScalar),
    ONLY(ONLY_VECTOR, "I i U=1", "OpVectorExtractDynamic", CompositeExtract),
    ONLY(ONLY_VECTOR, "i i I U=1", "OpVectorInsertDynamic", CompositeInsert),
    {0},
};
// clang-format on
