#include "validate/instructions/operation.h"

#include <stdio.h>

typedef struct Phrase {
    char text[160];
} Phrase;

/* Adds the words for the pattern's bits in one group, with "or" between them. */
static void describe_group(Phrase *phrase, uint32_t bits)
{
    static const struct {
        uint32_t bits;
        char words[24];
    } names[] = {{SHAPE_16, "16-bit"},
                 {SHAPE_32, "32-bit"},
                 {SHAPE_64, "64-bit"},
                 {SHAPE_BOOL, "boolean"},
                 {SHAPE_INT, "integer"},
                 {SHAPE_SIGNED, "signed integer"},
                 {SHAPE_UNSIGNED, "unsigned integer"},
                 {SHAPE_FLOAT, "float"},
                 {SHAPE_SCALAR, "scalar"},
                 {SHAPE_VECTOR, "vector"},
                 {SHAPE_MATRIX, "matrix"},
                 {SHAPE_COOPERATIVE, "cooperative matrix"},
                 {SHAPE_POINTER, "pointer"},
                 {SHAPE_IMAGE, "image"},
                 {SHAPE_SAMPLER, "sampler"},
                 {SHAPE_SAMPLED_IMAGE, "sampled image"},
                 {SHAPE_ACCELERATION, "acceleration structure"},
                 {SHAPE_STRUCT, "struct"},
                 {SHAPE_ARRAY, "array"},
                 {SHAPE_X2, "of 2"},
                 {SHAPE_X3, "of 3"},
                 {SHAPE_X4, "of 4"}};
    const char *joint = " ";
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if ((bits & names[i].bits) != names[i].bits)
            continue;
        size_t used = strlen(phrase->text);
        snprintf(phrase->text + used, sizeof phrase->text - used, "%s%.23s", joint, names[i].words);
        bits &= ~names[i].bits;
        joint = " or ";
    }
}

void refuse_shape(const Operation *o, const char *what, uint32_t pattern)
{
    if ((pattern & SHAPE_LANES) && !can(o, SpvCapabilityCooperativeMatrixKHR))
        pattern &= ~SHAPE_COOPERATIVE; /* which would only puzzle */
    Phrase phrase = {""};
    describe_group(&phrase, pattern & SHAPE_WIDTHS);
    describe_group(&phrase, pattern & SHAPE_KINDS);
    describe_group(&phrase, pattern & SHAPE_FORMS);
    describe_group(&phrase, pattern & SHAPE_LENGTHS);
    REFUSE(o->v, o->id, "%s must be %s%s", what, strchr("aiu", phrase.text[1]) ? "an" : "a",
           phrase.text);
}

void check_type(const Operation *o, const char *what, Id type, Id wanted)
{
    CHECK(o, type == wanted, "%s has type %%%u but must have type %%%u", what,
          source_id(o->v, type), source_id(o->v, wanted));
}

void check_capability(const Operation *o, SpvCapability capability)
{
    CHECK(o, can(o, capability), "it needs the capability %s",
          grammar_find(GRAMMAR_CAPABILITY, capability)->name);
}

Chain chain_of(const Operation *o)
{
    bool is_typed = o->op <= SpvOpInBoundsPtrAccessChain;
    bool has_element = o->op == SpvOpPtrAccessChain || o->op == SpvOpInBoundsPtrAccessChain ||
                       o->op == SpvOpUntypedPtrAccessChainKHR ||
                       o->op == SpvOpUntypedInBoundsPtrAccessChainKHR;
    if (!has_element && o->op != SpvOpAccessChain && o->op != SpvOpInBoundsAccessChain &&
        o->op != SpvOpUntypedAccessChainKHR && o->op != SpvOpUntypedInBoundsAccessChainKHR)
        return (Chain){0};
    return (Chain){o->args[!is_typed], is_typed ? type_pointee(o->m, arg_type(o, 0)) : o->args[0],
                   1 + !is_typed + has_element, is_typed, has_element};
}

bool is_any_constant(const Module *m, Id id)
{
    const OpInfo *info = info_of(m, id);
    if (!(info->flags & OP_REVIEWED))
        return is_global(m, id) && !is_variable(m, id);
    return info->kind == KIND_CONSTANT || info->kind == KIND_SPEC_CONSTANT;
}

bool known_integer(const Module *m, Id id, uint64_t *value)
{
    return op_of(m, type_of(m, id)) == SpvOpTypeInt && constant_bits(m, id, value);
}

bool may_be_variable_pointer(const Validator *v, SpvStorageClass storage)
{
    if (storage == SpvStorageClassWorkgroup)
        return has_capability(v, SpvCapabilityVariablePointers);
    return storage == SpvStorageClassStorageBuffer &&
           has_capability(v, SpvCapabilityVariablePointersStorageBuffer);
}

SpvCapability small_storage_capability(SpvStorageClass storage, bool is_16)
{
    switch (storage) {
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
        return is_16 ? SpvCapabilityStorageBuffer16BitAccess : SpvCapabilityStorageBuffer8BitAccess;
    case SpvStorageClassUniform:
        return is_16 ? SpvCapabilityUniformAndStorageBuffer16BitAccess
                     : SpvCapabilityUniformAndStorageBuffer8BitAccess;
    case SpvStorageClassPushConstant:
        return is_16 ? SpvCapabilityStoragePushConstant16 : SpvCapabilityStoragePushConstant8;
    case SpvStorageClassWorkgroup:
        return is_16 ? SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR
                     : SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR;
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        return is_16 ? SpvCapabilityStorageInputOutput16 : SpvCapabilityMax;
    default:
        return SpvCapabilityMax;
    }
}
