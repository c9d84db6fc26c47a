/* An image type's operands by name. */
#ifndef SPVCACHE_VALIDATE_INSTRUCTIONS_IMAGE_H
#define SPVCACHE_VALIDATE_INSTRUCTIONS_IMAGE_H

#include "validate/instructions/operation.h"

enum { IMAGE_EITHER_USE, IMAGE_FOR_SAMPLING, IMAGE_FOR_STORAGE };

typedef struct Image {
    Id texel; /* the type of a component, or void */
    SpvDim dim;
    uint32_t depth;
    uint32_t arrayed;
    uint32_t multisampled;
    uint32_t use;
    SpvImageFormat format;
} Image;

/* For an OpTypeImage, or an OpTypeSampledImage that has been checked. */
static inline Image image_of(const Module *m, Id type)
{
    if (op_of(m, type) == SpvOpTypeSampledImage)
        type = m->insts[type].args[0];
    const uint32_t *args = m->insts[type].args;
    return (Image){args[0], args[1], args[2], args[3], args[4], args[5], args[6]};
}

/* The coordinates within one layer. */
static inline uint32_t image_axes(const Image *image)
{
    if (image->dim == SpvDim1D || image->dim == SpvDimBuffer)
        return 1;
    return image->dim == SpvDim3D || image->dim == SpvDimCube ? 3 : 2;
}

static inline bool image_has_levels(const Image *image)
{
    return image->dim <= SpvDimCube && !image->multisampled;
}

/* One of SHAPE_FLOAT, SHAPE_SIGNED and SHAPE_UNSIGNED, for a format that is not Unknown. */
static inline uint32_t format_kind(SpvImageFormat format)
{
    if (format < SpvImageFormatRgba32i)
        return SHAPE_FLOAT;
    return format < SpvImageFormatRgba32ui || format == SpvImageFormatR64i ? SHAPE_SIGNED
                                                                           : SHAPE_UNSIGNED;
}

#endif
