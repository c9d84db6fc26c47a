/* Declarations of types. */
#include "ir/decorations.h"
#include "validate/instructions/checks.h"

enum { MOST_MEMBERS = 16383, MOST_PARAMETERS = 255, DEEPEST_STRUCT = 255 };

static bool stores_16_bits(const Operation *o)
{
    return can(o, SpvCapabilityStorageBuffer16BitAccess) ||
           can(o, SpvCapabilityStoragePushConstant16) ||
           can(o, SpvCapabilityStorageInputOutput16) ||
           can(o, SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR);
}

static bool stores_8_bits(const Operation *o)
{
    return can(o, SpvCapabilityStorageBuffer8BitAccess) ||
           can(o, SpvCapabilityStoragePushConstant8) ||
           can(o, SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR);
}

/* `needed` lets a module compute with the type; `may_store` if it can be declared without. */
static void check_width(const Operation *o, TypeFacts *own, SpvCapability needed, bool may_store)
{
    if (can(o, needed))
        return;
    CHECK(o, may_store, "%u bits need the capability %s", own->width,
          grammar_find(GRAMMAR_CAPABILITY, needed)->name);
    if (can(o, SpvCapabilityShader))
        own->holds |= own->width == 8 ? HOLDS_STORAGE_ONLY_8 : HOLDS_STORAGE_ONLY_16;
}

static void set_scalar(const Operation *o, TypeFacts *own, uint32_t kind, uint32_t width)
{
    uint32_t size = width == 16 ? SHAPE_16 : width == 32 ? SHAPE_32 : width == 64 ? SHAPE_64 : 0;
    *own = (TypeFacts){SHAPE_SCALAR | kind | size, .component = o->id, .width = width, .length = 1};
    own->largest_scalar = size ? width / 8 : 0;
}

static void check_int(const Operation *o, TypeFacts *own)
{
    set_scalar(o, own, o->args[1] ? SHAPE_SIGNED : SHAPE_UNSIGNED, o->args[0]);
    if (own->width == 8) {
        check_width(o, own, SpvCapabilityInt8, stores_8_bits(o));
    } else if (own->width == 16) {
        check_width(o, own, SpvCapabilityInt16, stores_16_bits(o));
    } else if (own->width == 64) {
        check_width(o, own, SpvCapabilityInt64, false);
    } else if (own->width == 32) {
        CHECK(o, o->args[1] <= !can(o, SpvCapabilityKernel),
              "its signedness must be 0 or 1, and 0 in a kernel");
    } else {
        CHECK(o,
              (own->width && can(o, SpvCapabilityArbitraryPrecisionIntegersINTEL)) ||
                  (own->width == 4 && can(o, SpvCapabilityInt4TypeINTEL)),
              "an integer cannot have %u bits", own->width);
    }
}

static void check_encoding(const Operation *o, TypeFacts *own)
{
    static const struct {
        uint16_t encoding, width;
    } widths[] = {{SpvFPEncodingBFloat16KHR, 16},  {SpvFPEncodingFloat8E4M3EXT, 8},
                  {SpvFPEncodingFloat8E5M2EXT, 8}, {SpvFPEncodingFloat6E2M3EXT, 6},
                  {SpvFPEncodingFloat6E3M2EXT, 6}, {SpvFPEncodingFloat4E2M1EXT, 4}};
    bool fits = own->width && own->width <= 16;
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++)
        fits &= o->args[1] != widths[i].encoding || own->width == widths[i].width;
    CHECK(o, fits, "a float of %u bits cannot have this encoding", own->width);
    own->is_encoded = true;
    own->holds |= own->width < 8 ? HOLDS_TINY_FLOAT : 0;
}

static void check_float(const Operation *o, TypeFacts *own)
{
    set_scalar(o, own, SHAPE_FLOAT, o->args[0]);
    if (o->count > 1)
        check_encoding(o, own);
    else if (own->width == 16)
        check_width(o, own, SpvCapabilityFloat16,
                    stores_16_bits(o) || can(o, SpvCapabilityFloat16Buffer) ||
                        has_extension(o->v, "SPV_AMD_gpu_shader_half_float") ||
                        has_extension(o->v, "SPV_AMD_gpu_shader_half_float_fetch"));
    else if (own->width == 64)
        check_width(o, own, SpvCapabilityFloat64, false);
    else
        CHECK(o, own->width == 32, "a float cannot have %u bits", own->width);
}

/* For a type that is `length` of its first arg. */
static void set_numeric(const Operation *o, TypeFacts *own, uint32_t form, uint32_t length)
{
    *own = *facts(o, o->args[0]);
    own->shape = (own->shape & (SHAPE_KINDS | SHAPE_WIDTHS)) | form;
    own->length = length;
    if (length >= 2 && length <= 4)
        own->shape |= SHAPE_X2 << (length - 2);
}

/* 0 if specialization decides it. */
static uint32_t length_from(const Operation *o, Id id)
{
    CHECK(o, is_any_constant(o->m, id) && is_shaped(o, type_of(o->m, id), SHAPE_INT | SHAPE_SCALAR),
          "its length must be an integer constant");
    uint64_t length = 0;
    if (!known_integer(o->m, id, &length))
        return 0;
    const TypeFacts *type = facts(o, type_of(o->m, id));
    CHECK(o, length && !((type->shape & SHAPE_SIGNED) && sign_extend(length, type->width) < 0),
          "its length must be at least 1");
    return length <= UINT32_MAX ? (uint32_t)length : 0;
}

static void check_vector(const Operation *o, TypeFacts *own)
{
    bool of_pointers = can(o, SpvCapabilityMaskedGatherScatterINTEL);
    check_shape(o, "its component", o->args[0], SHAPE_SCALAR | (of_pointers ? SHAPE_POINTER : 0));
    uint32_t length = o->op == SpvOpTypeVector ? o->args[1] : length_from(o, o->args[1]);
    set_numeric(o, own, SHAPE_VECTOR, length);
    own->component = o->args[0];
    own->holds |= (o->op == SpvOpTypeVector ? 0 : HOLDS_VECTOR_ID) |
                  (length ? 0 : HOLDS_OPEN_VECTOR) | (length > 4 ? HOLDS_LONG_VECTOR : 0);
    CHECK(o,
          o->op != SpvOpTypeVector || (own->shape & SHAPE_LENGTHS) ||
              (length && can(o, SpvCapabilityLongVectorEXT)) ||
              ((length == 8 || length == 16) && can(o, SpvCapabilityVector16)),
          "a vector cannot have %u components", length);
}

static void check_matrix(const Operation *o, TypeFacts *own)
{
    check_shape(o, "its column", o->args[0], SHAPE_FLOAT | SHAPE_VECTOR);
    set_numeric(o, own, SHAPE_MATRIX, o->args[1]);
    own->holds |= HOLDS_MATRIX;
    CHECK(o, own->shape & SHAPE_LENGTHS, "a matrix must have 2, 3 or 4 columns");
}

static const TypeFacts *check_part(const Operation *o, Id type, bool may_be_void)
{
    CHECK(o, info_of(o->m, type)->kind == KIND_TYPE, "%%%u must be a type", source_id(o->v, type));
    CHECK(o, type < o->id || facts(o, type)->is_declared_ahead, "%%%u must be declared first",
          source_id(o->v, type));
    CHECK(o, may_be_void || op_of(o->m, type) != SpvOpTypeVoid, "no part of it may be void");
    CHECK(o, op_of(o->m, type) != SpvOpTypeFunction, "no part of it may be a function type");
    return facts(o, type);
}

static void check_array(const Operation *o, TypeFacts *own)
{
    const TypeFacts *element = check_part(o, o->args[0], false);
    own->shape = SHAPE_ARRAY;
    own->holds = element->holds;
    if (o->op == SpvOpTypeArray) {
        own->length = length_from(o, o->args[1]);
        own->largest_scalar = element->largest_scalar;
    } else {
        own->holds |= HOLDS_RUNTIME_ARRAY | HOLDS_NO_NULL;
    }
    CHECK(o, !o->v->is_vulkan || op_of(o->m, o->args[0]) != SpvOpTypeRuntimeArray,
          "Vulkan has no arrays of runtime arrays");
    if (is_array_of_blocks(o, o->id) && can(o, SpvCapabilityShader))
        CHECK(o,
              !decoration_find(o->m, o->id, SpvDecorationArrayStride) &&
                  !decoration_find(o->m, o->id, SpvDecorationArrayStrideIdEXT),
              "an array of blocks must have no ArrayStride");
}

static bool is_member_built_in(const Inst *note)
{
    Args words = decoration_words(note);
    return words.words[0] == SpvDecorationBuiltIn && is_member_decoration(note) &&
           words.words[1] != SpvBuiltInResourceHeapEXT &&
           words.words[1] != SpvBuiltInSamplerHeapEXT;
}

static void read_struct_decorations(const Operation *o, TypeFacts *own)
{
    uint32_t built_ins = 0;
    FOR_DECORATIONS (id, o->m, o->id) {
        const Inst *note = inst_at(o->m, id);
        own->is_block |= note->op == SpvOpDecorate && note->args[1] == SpvDecorationBlock;
        own->is_buffer_block |=
            note->op == SpvOpDecorate && note->args[1] == SpvDecorationBufferBlock;
        built_ins += is_member_built_in(note);
    }
    own->has_built_ins = built_ins;
    CHECK(o, !built_ins || built_ins >= o->count, "all of its members must be built-ins, or none");
}

static void check_struct(const Operation *o, TypeFacts *own)
{
    CHECK(o, o->count <= MOST_MEMBERS, "a struct has at most 16,383 members");
    read_struct_decorations(o, own);
    bool is_block = own->is_block || own->is_buffer_block;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < o->count; i++) {
        const TypeFacts *member = check_part(o, o->args[i], false);
        CHECK(o, !member->has_built_ins, "a struct of built-ins cannot be a member");
        if (o->v->is_vulkan && op_of(o->m, o->args[i]) == SpvOpTypeRuntimeArray)
            CHECK(o, i == o->count - 1 && is_block,
                  "in Vulkan a runtime array must be the last member of a block");
        own->holds |= member->holds;
        if (member->largest_scalar > own->largest_scalar)
            own->largest_scalar = member->largest_scalar;
        depth = member->depth > depth ? member->depth : depth;
    }
    CHECK(o, depth < DEEPEST_STRUCT, "structs nest at most 255 deep");
    CHECK(o, !is_block || !(own->holds & HOLDS_BLOCK), "a block cannot hold another block");
    if (o->v->is_vulkan && !o->v->options.before_hlsl_legalization &&
        !can(o, SpvCapabilityDescriptorHeapEXT) && !can(o, SpvCapabilityBindlessTextureNV))
        CHECK(o, !(own->holds & HOLDS_IMAGE_OR_SAMPLER),
              "in Vulkan a struct cannot hold an image or sampler; HLSL must be legalized first");
    own->shape = SHAPE_STRUCT;
    own->depth = depth + 1;
    own->holds |= is_block ? HOLDS_BLOCK : 0;
    if (own->has_built_ins)
        own->holds &= ~HOLDS_USER_BOOL;
}

static bool may_be_untyped(const Operation *o, SpvStorageClass storage)
{
    if (storage == SpvStorageClassWorkgroup)
        return can(o, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR);
    if (storage == SpvStorageClassUniformConstant || storage == SpvStorageClassImage)
        return can(o, SpvCapabilityDescriptorHeapEXT);
    return is_host_visible(storage);
}

static void check_pointer(const Operation *o, TypeFacts *own)
{
    const Validator *v = o->v;
    SpvStorageClass storage = o->args[0];
    own->shape = SHAPE_POINTER;
    if (v->is_vulkan && o->op == SpvOpTypeUntypedPointerKHR)
        CHECK(o, may_be_untyped(o, storage),
              "in Vulkan an untyped pointer needs a storage class with an explicit layout");
    if (o->op == SpvOpTypePointer) {
        uint32_t holds = check_part(o, o->args[1], true)->holds;
        own->holds = own->is_declared_ahead ? 0 : holds & HOLDS_THROUGH_POINTERS;
    }
    CHECK(o,
          !v->is_vulkan ||
              (storage != SpvStorageClassCrossWorkgroup && storage != SpvStorageClassAtomicCounter),
          "Vulkan does not have this storage class");
    bool is_logical = v->addressing_model == SpvAddressingModelLogical ||
                      v->addressing_model == SpvAddressingModelPhysicalStorageBuffer64;
    if (storage == SpvStorageClassPhysicalStorageBuffer) {
        own->holds |= HOLDS_NO_NULL;
        own->largest_scalar = sizeof(uint64_t);
    } else if (is_logical && !v->options.relax_logical_pointer) {
        own->holds |=
            HOLDS_LOGICAL_POINTER | (may_be_variable_pointer(v, storage) ? 0 : HOLDS_FIXED_POINTER);
    }
}

static void check_forward_pointer(const Operation *o)
{
    Id pointer = o->args[0];
    CHECK(o, op_of(o->m, type_pointee(o->m, pointer)) == SpvOpTypeStruct,
          "it must announce a pointer to a struct");
    CHECK(o, type_storage(o->m, pointer) == o->args[1], "its storage class must be the pointer's");
    CHECK(o, !o->v->is_vulkan || o->args[1] == SpvStorageClassPhysicalStorageBuffer,
          "in Vulkan its storage class must be PhysicalStorageBuffer");
    o->v->type_facts[pointer].is_declared_ahead = true;
}

static void check_function_type(const Operation *o)
{
    CHECK(o, o->count - 1 <= MOST_PARAMETERS, "a function has at most 255 parameters");
    for (uint32_t i = 0; i < o->count; i++)
        check_part(o, o->args[i], i == 0);
}

static void check_opaque(const Operation *o, TypeFacts *own)
{
    own->holds = HOLDS_NO_NULL | HOLDS_IMAGE_OR_SAMPLER | HOLDS_DESCRIPTOR;
    if (o->op == SpvOpTypeSampler) {
        own->shape = SHAPE_SAMPLER;
        return;
    }
    own->shape = o->op == SpvOpTypeImage ? SHAPE_IMAGE : SHAPE_SAMPLED_IMAGE;
    check_image_type(o);
}

static void check_unique(const Operation *o)
{
    if (o->op == SpvOpTypeStruct || o->op == SpvOpTypeArray || o->op == SpvOpTypeRuntimeArray ||
        o->op == SpvOpTypeNodePayloadArrayAMDX || type_is_pointer(o->m, o->id))
        return;
    Id first = intern_instruction(o->m, o->id);
    CHECK(o, first == o->id || has_extension(o->v, "SPV_VALIDATOR_ignore_type_decl_unique"),
          "the same type has been declared as %%%u", source_id(o->v, first));
}

void check_type_declaration(const Operation *o)
{
    TypeFacts *own = &o->v->type_facts[o->id];
    switch (o->op) {
    case SpvOpTypeBool:
        set_scalar(o, own, SHAPE_BOOL, 1);
        own->holds = HOLDS_BOOL | HOLDS_USER_BOOL;
        break;
    case SpvOpTypeInt:
        check_int(o, own);
        break;
    case SpvOpTypeFloat:
        check_float(o, own);
        break;
    case SpvOpTypeVector:
    case SpvOpTypeVectorIdEXT:
        check_vector(o, own);
        break;
    case SpvOpTypeMatrix:
        check_matrix(o, own);
        break;
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV:
        check_cooperative_type(o);
        set_numeric(o, own, SHAPE_COOPERATIVE, 0);
        own->holds |= HOLDS_COOPERATIVE;
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        check_array(o, own);
        break;
    case SpvOpTypeStruct:
        check_struct(o, own);
        break;
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR:
        check_pointer(o, own);
        break;
    case SpvOpTypeForwardPointer:
        check_forward_pointer(o);
        return;
    case SpvOpTypeFunction:
        check_function_type(o);
        own->holds = HOLDS_NO_NULL;
        break;
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
        check_opaque(o, own);
        break;
    case SpvOpTypeAccelerationStructureKHR:
        *own = (TypeFacts){SHAPE_ACCELERATION,
                           .holds = HOLDS_ACCELERATION | HOLDS_NO_NULL | HOLDS_DESCRIPTOR};
        break;
    case SpvOpTypeBufferEXT:
        check_buffer_storage(o, o->args[0]);
        /* fall through */
    case SpvOpTypeTensorARM:
        own->holds = HOLDS_DESCRIPTOR;
        break;
    case SpvOpTypeVoid:
    case SpvOpTypeRayQueryKHR:
        own->holds = HOLDS_NO_NULL;
        break;
    default:
        break;
    }
    check_unique(o);
}
