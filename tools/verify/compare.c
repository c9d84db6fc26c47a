/* Integers must match exactly; floats may differ by what fused arithmetic explains. */
#include "tools/verify/compare.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PLACE_SIZE = 96 };

static double relative_tolerance(Scalar scalar)
{
    if (scalar == SCALAR_FLOAT16)
        return 0x1p-7;
    return scalar == SCALAR_FLOAT32 ? 0x1p-13 : 0x1p-36;
}

/* Not fmax(), for which every command would have to load libm. */
static double larger(double first, double second)
{
    return first > second ? first : second;
}

static bool floats_are_close(Scalar scalar, double first, double second)
{
    if (isnan(first) || isnan(second))
        return isnan(first) && isnan(second);
    if (isinf(first) || isinf(second))
        return isinf(first) && isinf(second) && (first > 0) == (second > 0);
    /* Inputs are near 1, so a small result of a subtraction carries an error of their scale. */
    double scale = larger(larger(fabs(first), fabs(second)), 0x1p-4);
    return fabs(first - second) <= relative_tolerance(scalar) * scale;
}

static VerifyVerdict compare_scalars(Scalar scalar, const uint8_t *first, const uint8_t *second)
{
    if (memcmp(first, second, scalar_size(scalar)) == 0)
        return VERIFY_IDENTICAL;
    bool close = scalar == SCALAR_NORM8 && abs(*first - *second) == 1;
    if (scalar_is_float(scalar))
        close = floats_are_close(scalar, scalar_float(scalar, first), scalar_float(scalar, second));
    return close ? VERIFY_CLOSE : VERIFY_DIFFERENT;
}

static void name_capture(const Plan *plan, uint32_t byte, char place[PLACE_SIZE])
{
    const Capture *capture = plan->captures;
    uint32_t within = byte % plan->capture_stride;
    while (within >= capture->offset + capture->size)
        capture++;
    bool is_builtin = capture->builtin != REFLECT_NONE;
    (void)snprintf(place, PLACE_SIZE, "vertex %u, %s %u, byte %u", byte / plan->capture_stride,
                   is_builtin ? "built-in" : "location",
                   is_builtin ? capture->builtin : capture->location, within - capture->offset);
}

static void name_place(const Plan *plan, const Resource *resource, uint32_t byte,
                       char place[PLACE_SIZE])
{
    if (resource->role == ROLE_CAPTURE)
        name_capture(plan, byte, place);
    else if (resource->role == ROLE_COLOR_TARGET)
        (void)snprintf(place, PLACE_SIZE, "location %u, pixel %u", resource->binding,
                       byte / resource->image.texel_size);
    else if (resource->role == ROLE_DEPTH_TARGET)
        (void)snprintf(place, PLACE_SIZE, "depth, pixel %u", byte / resource->image.texel_size);
    else if (resource->role == ROLE_POINTEE)
        (void)snprintf(place, PLACE_SIZE, "behind pointer type %%%u, byte %u", resource->binding,
                       byte);
    else
        (void)snprintf(place, PLACE_SIZE, "set %u binding %u[%u], byte %u", resource->set,
                       resource->binding, resource->element, byte);
}

static void describe(const char *place, Scalar scalar, const uint8_t *first, const uint8_t *second,
                     char *reason)
{
    if (scalar_is_float(scalar))
        (void)snprintf(reason, VERIFY_REASON_SIZE, "%s: %.9g, then %.9g", place,
                       scalar_float(scalar, first), scalar_float(scalar, second));
    else
        (void)snprintf(reason, VERIFY_REASON_SIZE, "%s: %" PRIu64 ", then %" PRIu64, place,
                       scalar_bits(scalar, first), scalar_bits(scalar, second));
}

VerifyVerdict compare_results(const Plan *plan, const Memory *inputs, const uint8_t *first,
                              const uint8_t *second, char *reason)
{
    VerifyVerdict worst = VERIFY_IDENTICAL;
    for (EACH_RESOURCE(resource, plan)) {
        uint32_t end = resource->writable ? resource->offset + resource->size : 0;
        for (uint32_t at = resource->offset; at < end; at += scalar_size(inputs->scalars[at])) {
            Scalar scalar = inputs->scalars[at];
            VerifyVerdict verdict = compare_scalars(scalar, first + at, second + at);
            if (verdict <= worst)
                continue;
            char place[PLACE_SIZE];
            name_place(plan, resource, at - resource->offset, place);
            describe(place, scalar, first + at, second + at, reason);
            worst = verdict;
        }
    }
    return worst;
}
