/* Chooses a format, a shape and texels for images, texel buffers and render targets. */
#include "tools/verify/planner.h"

/* The words of OpTypeImage. */
enum { IMAGE_SCALAR = 2, IMAGE_DIM, IMAGE_DEPTH, IMAGE_ARRAYED, IMAGE_MS, IMAGE_USE, IMAGE_FORMAT };

enum {
    USE_STORAGE = 2,
    CUBE_FACES = 6,
    SAMPLED_LEVELS = 4, /* with different texels in each, so that a wrong level shows */
};

typedef struct TexelFormat {
    VkFormat format;
    Scalar scalar;
    uint32_t scalar_count;
} TexelFormat;

static const TexelFormat depth_format = {VK_FORMAT_D32_SFLOAT, SCALAR_FLOAT32, 1};

static const TexelFormat formats[] = {
    [SpvImageFormatR32f] = {VK_FORMAT_R32_SFLOAT, SCALAR_FLOAT32, 1},
    [SpvImageFormatR32i] = {VK_FORMAT_R32_SINT, SCALAR_INT32, 1},
    [SpvImageFormatR32ui] = {VK_FORMAT_R32_UINT, SCALAR_INT32, 1},
    [SpvImageFormatR16f] = {VK_FORMAT_R16_SFLOAT, SCALAR_FLOAT16, 1},
    [SpvImageFormatR16i] = {VK_FORMAT_R16_SINT, SCALAR_INT16, 1},
    [SpvImageFormatR16ui] = {VK_FORMAT_R16_UINT, SCALAR_INT16, 1},
    [SpvImageFormatR16] = {VK_FORMAT_R16_UNORM, SCALAR_BYTE, 2},
    [SpvImageFormatR16Snorm] = {VK_FORMAT_R16_SNORM, SCALAR_BYTE, 2},
    [SpvImageFormatR8i] = {VK_FORMAT_R8_SINT, SCALAR_INT8, 1},
    [SpvImageFormatR8ui] = {VK_FORMAT_R8_UINT, SCALAR_INT8, 1},
    [SpvImageFormatR8] = {VK_FORMAT_R8_UNORM, SCALAR_NORM8, 1},
    [SpvImageFormatR8Snorm] = {VK_FORMAT_R8_SNORM, SCALAR_NORM8, 1},
    [SpvImageFormatRg32f] = {VK_FORMAT_R32G32_SFLOAT, SCALAR_FLOAT32, 2},
    [SpvImageFormatRg32i] = {VK_FORMAT_R32G32_SINT, SCALAR_INT32, 2},
    [SpvImageFormatRg32ui] = {VK_FORMAT_R32G32_UINT, SCALAR_INT32, 2},
    [SpvImageFormatRg16f] = {VK_FORMAT_R16G16_SFLOAT, SCALAR_FLOAT16, 2},
    [SpvImageFormatRg16i] = {VK_FORMAT_R16G16_SINT, SCALAR_INT16, 2},
    [SpvImageFormatRg16ui] = {VK_FORMAT_R16G16_UINT, SCALAR_INT16, 2},
    [SpvImageFormatRg16] = {VK_FORMAT_R16G16_UNORM, SCALAR_BYTE, 4},
    [SpvImageFormatRg16Snorm] = {VK_FORMAT_R16G16_SNORM, SCALAR_BYTE, 4},
    [SpvImageFormatRg8i] = {VK_FORMAT_R8G8_SINT, SCALAR_INT8, 2},
    [SpvImageFormatRg8ui] = {VK_FORMAT_R8G8_UINT, SCALAR_INT8, 2},
    [SpvImageFormatRg8] = {VK_FORMAT_R8G8_UNORM, SCALAR_NORM8, 2},
    [SpvImageFormatRg8Snorm] = {VK_FORMAT_R8G8_SNORM, SCALAR_NORM8, 2},
    [SpvImageFormatRgba32f] = {VK_FORMAT_R32G32B32A32_SFLOAT, SCALAR_FLOAT32, 4},
    [SpvImageFormatRgba32i] = {VK_FORMAT_R32G32B32A32_SINT, SCALAR_INT32, 4},
    [SpvImageFormatRgba32ui] = {VK_FORMAT_R32G32B32A32_UINT, SCALAR_INT32, 4},
    [SpvImageFormatRgba16f] = {VK_FORMAT_R16G16B16A16_SFLOAT, SCALAR_FLOAT16, 4},
    [SpvImageFormatRgba16i] = {VK_FORMAT_R16G16B16A16_SINT, SCALAR_INT16, 4},
    [SpvImageFormatRgba16ui] = {VK_FORMAT_R16G16B16A16_UINT, SCALAR_INT16, 4},
    [SpvImageFormatRgba16] = {VK_FORMAT_R16G16B16A16_UNORM, SCALAR_BYTE, 8},
    [SpvImageFormatRgba16Snorm] = {VK_FORMAT_R16G16B16A16_SNORM, SCALAR_BYTE, 8},
    [SpvImageFormatRgba8i] = {VK_FORMAT_R8G8B8A8_SINT, SCALAR_INT8, 4},
    [SpvImageFormatRgba8ui] = {VK_FORMAT_R8G8B8A8_UINT, SCALAR_INT8, 4},
    [SpvImageFormatRgba8] = {VK_FORMAT_R8G8B8A8_UNORM, SCALAR_NORM8, 4},
    [SpvImageFormatRgba8Snorm] = {VK_FORMAT_R8G8B8A8_SNORM, SCALAR_NORM8, 4},
    [SpvImageFormatR11fG11fB10f] = {VK_FORMAT_B10G11R11_UFLOAT_PACK32, SCALAR_BYTE, 4},
    [SpvImageFormatRgb10A2] = {VK_FORMAT_A2B10G10R10_UNORM_PACK32, SCALAR_BYTE, 4},
    [SpvImageFormatRgb10a2ui] = {VK_FORMAT_A2B10G10R10_UINT_PACK32, SCALAR_BYTE, 4},
    [SpvImageFormatR64ui] = {VK_FORMAT_R64_UINT, SCALAR_INT64, 1},
    [SpvImageFormatR64i] = {VK_FORMAT_R64_SINT, SCALAR_INT64, 1},
};

/* Four 32-bit components, which lose nothing that a shader writes. */
static TexelFormat widest_format(const Reflection *module, uint32_t scalar_type)
{
    if (reflect_op(module, scalar_type) == SpvOpTypeFloat)
        return formats[SpvImageFormatRgba32f];
    bool is_signed = reflect_word(module, scalar_type, 3);
    return formats[is_signed ? SpvImageFormatRgba32i : SpvImageFormatRgba32ui];
}

VkFormat planner_vector_format(const Reflection *module, uint32_t scalar_type)
{
    return widest_format(module, scalar_type).format;
}

static uint32_t level_side(uint32_t side, uint32_t level)
{
    return side >> level ? side >> level : 1;
}

VkExtent3D image_level_extent(const ImageShape *image, uint32_t level)
{
    VkExtent3D extent = image->extent;
    return (VkExtent3D){level_side(extent.width, level), level_side(extent.height, level),
                        level_side(extent.depth, level)};
}

uint32_t image_level_size(const ImageShape *image, uint32_t level)
{
    VkExtent3D extent = image_level_extent(image, level);
    return extent.width * extent.height * extent.depth * image->layers * image->texel_size;
}

static ImageShape image_shape(SpvDim dim, bool arrayed)
{
    ImageShape image = {
        .view = arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
        .extent = {PLAN_IMAGE_SIDE, PLAN_IMAGE_SIDE, 1},
        .layers = arrayed ? MEMORY_INTEGER_LIMIT : 1,
        .levels = 1,
    };
    if (dim == SpvDim1D) {
        image.view = arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
        image.extent.height = 1;
    } else if (dim == SpvDim3D) {
        image.view = VK_IMAGE_VIEW_TYPE_3D;
        image.extent.depth = MEMORY_INTEGER_LIMIT;
    } else if (dim == SpvDimCube) {
        image.view = arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
        image.layers = arrayed ? 2 * CUBE_FACES : CUBE_FACES;
    }
    return image;
}

static void add_texels(Planner *planner, Resource resource, TexelFormat texel, bool is_buffer)
{
    uint32_t size = 0;
    resource.format = texel.format;
    resource.image.texel_size = texel.scalar_count * scalar_size(texel.scalar);
    for (uint32_t level = 0; level < resource.image.levels; level++)
        size += image_level_size(&resource.image, level);
    if (is_buffer)
        resource.image = (ImageShape){0};
    planner_begin(planner, &resource);
    memory_fill(planner->memory, resource.offset, texel.scalar, size / scalar_size(texel.scalar),
                FLOATS_UNIT);
    planner_add(planner, &resource);
}

void planner_add_target(Planner *planner, Resource resource, uint32_t scalar_type)
{
    resource.image = image_shape(SpvDim2D, false);
    resource.writable = true;
    bool is_depth = resource.role == ROLE_DEPTH_TARGET;
    add_texels(planner, resource,
               is_depth ? depth_format : widest_format(planner->module, scalar_type), false);
}

static VkDescriptorType image_descriptor(SpvDim dim, bool storage, bool combined)
{
    if (dim == SpvDimSubpassData)
        return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    if (dim == SpvDimBuffer)
        return storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                       : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    if (storage)
        return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    return combined ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

static void add_image_type(Planner *planner, Resource resource, uint32_t type, bool combined)
{
    const Reflection *module = planner->module;
    SpvDim dim = (SpvDim)reflect_word(module, type, IMAGE_DIM);
    bool sampled = reflect_word(module, type, IMAGE_USE) != USE_STORAGE;
    uint32_t scalar_type = reflect_word(module, type, IMAGE_SCALAR);
    uint32_t declared = reflect_word(module, type, IMAGE_FORMAT);

    resource.descriptor = image_descriptor(dim, !sampled, combined);
    resource.writable = !sampled && dim != SpvDimSubpassData;
    resource.filters = reflect_op(module, scalar_type) == SpvOpTypeFloat;
    resource.compares_depth |= reflect_word(module, type, IMAGE_DEPTH) == 1;
    resource.image = image_shape(dim, reflect_word(module, type, IMAGE_ARRAYED));
    resource.image.multisampled = reflect_word(module, type, IMAGE_MS);
    if (sampled && !resource.image.multisampled && dim != SpvDimBuffer)
        resource.image.levels = SAMPLED_LEVELS;
    if (resource.image.multisampled && !sampled)
        FAIL(planner->arena, "multisampled storage images and attachments cannot be run");
    if (dim == SpvDimSubpassData) {
        if (resource.attachment_index >= PLAN_MAX_LOCATIONS - resource.element)
            FAIL(planner->arena, "an input attachment has no usable index");
        resource.attachment_index += resource.element;
    }

    TexelFormat texel = widest_format(module, scalar_type);
    if (declared < COUNT_OF(formats) && formats[declared].format)
        texel = formats[declared];
    else if (resource.compares_depth && sampled && !resource.image.multisampled)
        texel = depth_format;
    add_texels(planner, resource, texel, dim == SpvDimBuffer);
}

void planner_add_image(Planner *planner, Resource resource, uint32_t type)
{
    switch (reflect_op(planner->module, type)) {
    case SpvOpTypeSampler:
        resource.descriptor = VK_DESCRIPTOR_TYPE_SAMPLER;
        resource.filters = true;
        planner_begin(planner, &resource);
        planner_add(planner, &resource);
        break;
    case SpvOpTypeImage:
        add_image_type(planner, resource, type, false);
        break;
    case SpvOpTypeSampledImage:
        add_image_type(planner, resource, reflect_word(planner->module, type, 2), true);
        break;
    default:
        FAIL(planner->arena, "set %u binding %u is not a buffer, image or sampler", resource.set,
             resource.binding);
    }
}
