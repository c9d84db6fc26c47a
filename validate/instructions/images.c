/* Image types, and the instructions that take an image but touch no texel. */
#include "validate/instructions/checks.h"
#include "validate/instructions/image.h"

static void check_vulkan_image(const Operation *o, const Image *image)
{
    CHECK(o,
          is_shaped(o, image->texel, SHAPE_FLOAT32) ||
              is_shaped(o, image->texel, SHAPE_INT32 | SHAPE_64),
          "in Vulkan its sampled type must be a 32-bit number or a 64-bit integer");
    CHECK(o, image->use != IMAGE_EITHER_USE, "in Vulkan Sampled must be 1 or 2");
    CHECK(o, image->dim != SpvDimSubpassData || !image->arrayed,
          "in Vulkan a subpass input cannot be arrayed");
    if (image->format == SpvImageFormatUnknown)
        return;
    bool is_wide = image->format == SpvImageFormatR64i || image->format == SpvImageFormatR64ui;
    uint32_t kind = format_kind(image->format) == SHAPE_FLOAT ? SHAPE_FLOAT : SHAPE_INT;
    check_shape(o, "for this format the sampled type", image->texel,
                kind | SHAPE_SCALAR | (is_wide ? SHAPE_64 : SHAPE_32));
}

void check_image_type(const Operation *o)
{
    if (o->op == SpvOpTypeSampledImage) {
        check_shape(o, "its operand", o->args[0], SHAPE_IMAGE);
        Image image = image_of(o->m, o->id);
        CHECK(o, image.use != IMAGE_FOR_STORAGE, "a storage image cannot be sampled");
        CHECK(o, image.dim != SpvDimBuffer || !version_at_least(o->m, 6),
              "from SPIR-V 1.6 on a buffer cannot be a sampled image");
        return;
    }
    Image image = image_of(o->m, o->id);
    if (op_of(o->m, image.texel) != SpvOpTypeVoid)
        check_shape(o, "its sampled type", image.texel, SHAPE_NUMBER | SHAPE_SCALAR);
    CHECK(o, image.depth <= 2 && image.arrayed <= 1 && image.multisampled <= 1 && image.use <= 2,
          "Depth and Sampled must be 0, 1 or 2, and Arrayed and MS 0 or 1");
    if (image.dim == SpvDimSubpassData || image.dim == SpvDimTileImageDataEXT)
        CHECK(o, image.use == IMAGE_FOR_STORAGE && image.format == SpvImageFormatUnknown,
              "an attachment must have Sampled 2 and the format Unknown");
    else if (image.multisampled && image.use == IMAGE_FOR_STORAGE)
        check_capability(o, SpvCapabilityStorageImageMultisample);
    if (image.dim == SpvDimTileImageDataEXT)
        CHECK(o, op_of(o->m, image.texel) != SpvOpTypeVoid && !image.depth && !image.arrayed,
              "a tile image must have a sampled type, and Depth and Arrayed 0");
    if (o->v->is_vulkan)
        check_vulkan_image(o, &image);
}

void check_sampled_image(const Operation *o)
{
    if (o->op == SpvOpImage) {
        check_image_is_ordinary(o);
        check_type(o, "the result", o->type, o->m->insts[arg_type(o, 0)].args[0]);
        return;
    }
    Image given = image_of(o->m, arg_type(o, 0));
    Image wanted = image_of(o->m, o->type);
    given.depth = wanted.depth;
    CHECK(o, memcmp(&given, &wanted, sizeof given) == 0,
          "the image must be of the result's image type, but for Depth");
}

void check_texel_pointer(const Operation *o)
{
    bool is_untyped = o->op == SpvOpUntypedImageTexelPointerEXT;
    Id type = is_untyped ? o->args[0] : type_pointee(o->m, arg_type(o, 0));
    check_shape(o, "what its image operand points to", type, SHAPE_IMAGE);
    Image image = image_of(o->m, type);
    CHECK(o, type_storage(o->m, o->type) == SpvStorageClassImage,
          "the result must have the storage class Image");
    CHECK(o, image.dim != SpvDimSubpassData && image.dim != SpvDimTileImageDataEXT,
          "it cannot point into an attachment");
    uint32_t coordinates = image.dim == SpvDimCube ? 3 : image_axes(&image) + image.arrayed;
    CHECK(o, arg_facts(o, 1 + is_untyped)->length == coordinates, "the image takes %u coordinates",
          coordinates);
    uint64_t sample = 0;
    CHECK(o,
          image.multisampled ||
              (known_integer(o->m, o->args[2 + is_untyped], &sample) && sample == 0),
          "the sample must be 0 unless the image is multisampled");
    if (can(o, SpvCapabilityAtomicFloat16VectorNV))
        return;
    if (type_pointee(o->m, o->type))
        check_type(o, "what the result points to", type_pointee(o->m, o->type), image.texel);
    CHECK(o,
          !o->v->is_vulkan || image.format == SpvImageFormatR32f ||
              image.format == SpvImageFormatR32i || image.format == SpvImageFormatR32ui ||
              image.format == SpvImageFormatR64i || image.format == SpvImageFormatR64ui,
          "in Vulkan the image's format must be one 32- or 64-bit component");
}

void check_image_query(const Operation *o)
{
    check_image_is_ordinary(o);
    Image image = image_of(o->m, arg_type(o, 0));
    if (o->op == SpvOpImageQuerySamples) {
        CHECK(o, image.dim == SpvDim2D && image.multisampled, "the image must be multisampled 2D");
    } else if (o->op == SpvOpImageQuerySize) {
        CHECK(o,
              image.dim < SpvDimSubpassData &&
                  !(image_has_levels(&image) && image.use == IMAGE_FOR_SAMPLING),
              "the image must be a buffer, a rectangle, multisampled or for storage");
    } else {
        CHECK(o,
              o->op == SpvOpImageQuerySizeLod ? image_has_levels(&image) : image.dim <= SpvDimCube,
              "the image must be of a kind that has levels");
        CHECK(o, !o->v->is_vulkan || image.use == IMAGE_FOR_SAMPLING,
              "in Vulkan the image must be for sampling");
    }
    if (o->op == SpvOpImageQueryLod)
        CHECK(o, arg_facts(o, 1)->length >= image_axes(&image), "the image takes %u coordinates",
              image_axes(&image));
    uint32_t sizes = (image.dim == SpvDimCube ? 2 : image_axes(&image)) + image.arrayed;
    if (o->op == SpvOpImageQuerySize || o->op == SpvOpImageQuerySizeLod)
        CHECK(o, facts(o, o->type)->length == sizes, "the result must have %u components", sizes);
}
