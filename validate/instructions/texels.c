/* Sampling, gathering, fetching, reading and writing, with their image operands. */
#include "validate/instructions/checks.h"
#include "validate/instructions/image.h"

typedef enum Manner {
    IMPLICIT_LOD = 1 << 0,
    EXPLICIT_LOD = 1 << 1,
    PROJECTS = 1 << 2,
    COMPARES = 1 << 3,
    GATHERS = 1 << 4,
    FETCHES = 1 << 5,
    READS = 1 << 6,
    WRITES = 1 << 7,
} Manner;

typedef struct Access {
    const Operation *o;
    Image image;
    uint32_t manner;
    uint32_t mask;        /* of image operands */
    const uint32_t *next; /* the id that the next bit of the mask brings */
} Access;

/* The sparse opcodes are in the order of the plain ones, but for OpImageSparseRead. */
static uint32_t manner_of(SpvOp op)
{
    static const uint8_t manners[] = {IMPLICIT_LOD,
                                      EXPLICIT_LOD,
                                      IMPLICIT_LOD | COMPARES,
                                      EXPLICIT_LOD | COMPARES,
                                      IMPLICIT_LOD | PROJECTS,
                                      EXPLICIT_LOD | PROJECTS,
                                      IMPLICIT_LOD | PROJECTS | COMPARES,
                                      EXPLICIT_LOD | PROJECTS | COMPARES,
                                      FETCHES,
                                      GATHERS,
                                      GATHERS | COMPARES,
                                      READS,
                                      WRITES};
    if (op == SpvOpImageSparseRead)
        return READS;
    return manners[op - (op > SpvOpImageWrite ? SpvOpImageSparseSampleImplicitLod
                                              : SpvOpImageSampleImplicitLod)];
}

static Id texel_type(const Operation *o)
{
    if (o->op <= SpvOpImageWrite)
        return o->op == SpvOpImageWrite ? arg_type(o, 2) : o->type;
    const Inst *pair = inst_at(o->m, o->type);
    CHECK(o,
          pair->op == SpvOpTypeStruct && pair->count == 2 &&
              is_shaped(o, pair->args[0], SHAPE_INT | SHAPE_SCALAR),
          "the result must be a struct of an integer and the texel");
    return pair->args[1];
}

static void check_texel(const Access *a)
{
    const Operation *o = a->o;
    Id type = texel_type(o);
    uint32_t form = SHAPE_VECTOR | SHAPE_X4;
    if ((a->manner & (COMPARES | GATHERS)) == COMPARES)
        form = SHAPE_SCALAR;
    else if ((a->manner & WRITES) || ((a->manner & READS) && !o->v->is_vulkan))
        form = SHAPE_LANES;
    check_shape(o, "the texel", type, SHAPE_NUMBER | form);
    if (op_of(o->m, a->image.texel) != SpvOpTypeVoid || (a->manner & COMPARES))
        check_type(o, "a component of the texel", facts(o, type)->component, a->image.texel);
}

static bool is_zero(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    uint64_t value = 0;
    if (inst->op != SpvOpConstantComposite)
        return inst->op == SpvOpConstantNull;
    for (uint32_t i = 0; i < inst->count; i++)
        if (!known_integer(m, inst->args[i], &value) || value || i >= 2)
            return false;
    return true;
}

static void check_storage_access(const Access *a)
{
    const Operation *o = a->o;
    const Image *image = &a->image;
    CHECK(o, image->use != IMAGE_FOR_SAMPLING, "the image must be for storage");
    CHECK(o, image->dim != SpvDimTileImageDataEXT, "a tile image has instructions of its own");
    if (image->dim == SpvDimSubpassData) {
        CHECK(o, o->op == SpvOpImageRead, "a subpass input can only be read");
        CHECK(o, is_zero(o->m, o->args[1]), "a subpass input's coordinates must be the constant 0");
    } else if (o->v->is_vulkan && image->format == SpvImageFormatUnknown) {
        CHECK(o,
              can(o, a->manner & READS ? SpvCapabilityStorageImageReadWithoutFormat
                                       : SpvCapabilityStorageImageWriteWithoutFormat),
              "it needs the capability StorageImage%sWithoutFormat",
              a->manner & READS ? "Read" : "Write");
    }
    if (image->use != IMAGE_FOR_STORAGE)
        return;
    if (image->dim == SpvDim1D)
        check_capability(o, SpvCapabilityImage1D);
    else if (image->dim == SpvDimBuffer)
        check_capability(o, SpvCapabilityImageBuffer);
    else if (image->dim == SpvDimCube && image->arrayed)
        check_capability(o, SpvCapabilityImageCubeArray);
    if (image->multisampled && image->arrayed)
        check_capability(o, SpvCapabilityImageMSArray);
}

static void check_image(const Access *a)
{
    const Operation *o = a->o;
    const Image *image = &a->image;
    uint32_t coordinates = image_axes(image) + image->arrayed + !!(a->manner & PROJECTS);
    if (a->manner & (READS | WRITES)) {
        check_storage_access(a);
        coordinates = image->dim == SpvDimCube ? 3 : coordinates;
    } else if (a->manner & FETCHES) {
        CHECK(o, image->use == IMAGE_FOR_SAMPLING && image->dim != SpvDimCube,
              "the image must be for sampling, and no cube");
    } else {
        CHECK(o, !image->multisampled, "a multisampled image cannot be sampled");
    }
    CHECK(o, arg_facts(o, 1)->length >= coordinates, "the image takes %u coordinates", coordinates);
    if (a->manner & PROJECTS)
        CHECK(o, !image->arrayed && image->dim != SpvDimCube && image->dim != SpvDimBuffer,
              "an array, cube or buffer cannot be sampled with projection");
    if (a->manner & GATHERS)
        CHECK(o, image->dim == SpvDim2D || image->dim == SpvDimCube || image->dim == SpvDimRect,
              "the image must be 2D, a cube or a rectangle");
    if (o->v->is_vulkan && (a->manner & COMPARES))
        CHECK(o, image->dim != SpvDim3D, "Vulkan has no depth comparison for 3D images");
    if (o->v->is_vulkan && a->manner == GATHERS)
        CHECK(o, is_any_constant(o->m, o->args[2]), "in Vulkan the component must be a constant");
}

/* The next operand, which must fit `shape` and be one that this access `may_have`. */
static Id take(Access *a, const char *name, bool may_have, uint32_t shape)
{
    CHECK(a->o, may_have, "%s does not go with this instruction or image", name);
    check_shape(a->o, name, type_of(a->o->m, *a->next), shape);
    return *a->next++;
}

static Id take_per_axis(Access *a, const char *name, bool may_have, uint32_t kind)
{
    Id id = take(a, name, may_have, kind | SHAPE_LANES | SHAPE_32);
    CHECK(a->o, facts(a->o, type_of(a->o->m, id))->length == image_axes(&a->image),
          "%s must have %u components", name, image_axes(&a->image));
    return id;
}

static void take_levels(Access *a)
{
    const Operation *o = a->o;
    bool has_levels = image_has_levels(&a->image);
    bool gathers = a->manner == GATHERS && can(o, SpvCapabilityImageGatherBiasLodAMD);
    bool stores = (a->manner & (READS | WRITES)) && can(o, SpvCapabilityImageReadWriteLodAMD);
    bool is_explicit = a->manner & EXPLICIT_LOD;
    if (a->mask & SpvImageOperandsBiasMask)
        take(a, "Bias", has_levels && (gathers || (a->manner & IMPLICIT_LOD)), SHAPE_FLOAT32);
    if (a->mask & SpvImageOperandsLodMask)
        take(a, "Lod", has_levels && (is_explicit || gathers || stores || a->manner == FETCHES),
             is_explicit || gathers ? SHAPE_FLOAT32 : SHAPE_INT32);
    for (int i = 0; i < 2 && (a->mask & SpvImageOperandsGradMask); i++)
        take_per_axis(a, "Grad", is_explicit && !(a->mask & SpvImageOperandsLodMask), SHAPE_FLOAT);
}

static void take_offsets(Access *a)
{
    const Operation *o = a->o;
    const ValidateOptions *options = &o->v->options;
    uint32_t offsets = a->mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask |
                                  SpvImageOperandsConstOffsetsMask | SpvImageOperandsOffsetsMask);
    CHECK(o, !(offsets & (offsets - 1)), "it can have only one kind of offset");
    bool is_flat = a->image.dim != SpvDimCube;
    if (offsets == SpvImageOperandsConstOffsetMask) {
        Id id = take_per_axis(a, "ConstOffset", is_flat, SHAPE_INT);
        CHECK(o, is_any_constant(o->m, id), "ConstOffset must be a constant");
    } else if (offsets == SpvImageOperandsOffsetMask) {
        take_per_axis(a, "Offset", is_flat, SHAPE_INT);
        CHECK(o,
              !o->v->is_vulkan || (a->manner & GATHERS) || options->before_hlsl_legalization ||
                  options->allow_offset_texture_operand,
              "in Vulkan only a gather takes an Offset that is no ConstOffset");
    } else if (offsets == SpvImageOperandsConstOffsetsMask) {
        Id id = take(a, "ConstOffsets", is_flat && (a->manner & GATHERS), SHAPE_ARRAY);
        Id type = type_of(o->m, id);
        CHECK(o,
              is_any_constant(o->m, id) && facts(o, type)->length == 4 &&
                  is_shaped(o, without_array(o, type),
                            SHAPE_INT | SHAPE_VECTOR | SHAPE_32 | SHAPE_X2),
              "ConstOffsets must be a constant array of four pairs of integers");
    }
}

static void take_the_rest(Access *a)
{
    const Operation *o = a->o;
    if (a->mask & SpvImageOperandsSampleMask)
        take(a, "Sample", a->image.multisampled, SHAPE_INT32);
    else
        CHECK(o, !a->image.multisampled, "a multisampled image needs the operand Sample");
    if (a->mask & SpvImageOperandsMinLodMask)
        take(a, "MinLod",
             image_has_levels(&a->image) &&
                 ((a->manner & IMPLICIT_LOD) || (a->mask & SpvImageOperandsGradMask)),
             SHAPE_FLOAT32);
    bool is_shared = a->mask & SpvImageOperandsNonPrivateTexelMask;
    if (a->mask & SpvImageOperandsMakeTexelAvailableMask)
        check_memory_scope(o, take(a, "MakeTexelAvailable", is_shared && a->manner == WRITES, 0));
    if (a->mask & SpvImageOperandsMakeTexelVisibleMask)
        check_memory_scope(o, take(a, "MakeTexelVisible", is_shared && a->manner == READS, 0));
}

static void check_signedness(const Access *a)
{
    const Operation *o = a->o;
    if (o->op < SpvOpImageWrite && (a->mask & SpvImageOperandsSignExtendMask))
        check_shape(o, "with SignExtend the result", o->type, SHAPE_INT | SHAPE_LANES);
    else if (o->op < SpvOpImageWrite && (a->mask & SpvImageOperandsZeroExtendMask))
        check_shape(o, "with ZeroExtend the result", o->type, SHAPE_UNSIGNED | SHAPE_LANES);
    uint32_t kind = facts(o, a->image.texel)->shape & SHAPE_INT;
    if (!o->v->is_vulkan || !kind || a->image.format == SpvImageFormatUnknown)
        return;
    if (a->mask & SpvImageOperandsSignExtendMask)
        kind = SHAPE_SIGNED;
    else if (a->mask & SpvImageOperandsZeroExtendMask)
        kind = SHAPE_UNSIGNED;
    CHECK(o, kind == format_kind(a->image.format),
          "in Vulkan the access must have the signedness of the image's format");
}

void check_texel_access(const Operation *o)
{
    Access access = {o, image_of(o->m, arg_type(o, 0)), .manner = manner_of(o->op)};
    uint32_t at = access.manner & (COMPARES | GATHERS | WRITES) ? 3 : 2;
    if (at < o->count) {
        access.mask = o->args[at];
        access.next = &o->args[at + 1];
    }
    check_image_is_ordinary(o);
    check_texel(&access);
    check_image(&access);
    take_levels(&access);
    take_offsets(&access);
    take_the_rest(&access);
    check_signedness(&access);
}

void check_attachment_read(const Operation *o)
{
    Image image = image_of(o->m, arg_type(o, 0));
    CHECK(o, image.dim == SpvDimTileImageDataEXT, "the image must be a tile image");
    check_type(o, "a component of the result", facts(o, o->type)->component, image.texel);
}
