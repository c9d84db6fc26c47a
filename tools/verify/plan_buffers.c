/* Fills buffers by walking their types and explicit layout. */
#include "tools/verify/planner.h"

#include <string.h>

enum {
    MAX_STEPS = 1 << 24,
    /* An array of unknown length gets this many elements, or as many as fit these bytes. */
    OPEN_ARRAY_LENGTH = 1024,
    OPEN_ARRAY_SIZE = 256 << 10,
    BUFFER_GRANULE = 16, /* drivers check bounds no finer than this */
};

typedef struct Place {
    uint64_t offset;
    uint64_t end; /* of a buffer whose size the caller chose; else 0 */
    uint32_t matrix_stride;
    bool row_major;
    uint32_t depth;
} Place;

Scalar planner_scalar(const Reflection *module, uint32_t type)
{
    SpvOp op = reflect_op(module, type);
    bool is_float = op == SpvOpTypeFloat;
    if (!is_float && op != SpvOpTypeInt)
        return SCALAR_NONE;
    switch (reflect_word(module, type, 2)) {
    case 8:
        return is_float ? SCALAR_BYTE : SCALAR_INT8;
    case 16:
        return is_float ? SCALAR_FLOAT16 : SCALAR_INT16;
    case 32:
        return is_float ? SCALAR_FLOAT32 : SCALAR_INT32;
    case 64:
        return is_float ? SCALAR_FLOAT64 : SCALAR_INT64;
    default:
        return SCALAR_NONE;
    }
}

static void fill_type(Planner *planner, uint32_t type, Place place);

static void fill_scalars(Planner *planner, uint32_t type, uint64_t offset, uint32_t count)
{
    Scalar scalar = planner_scalar(planner->module, type);
    if (scalar == SCALAR_NONE)
        FAIL(planner->arena, "type %%%u cannot be part of a buffer", type);
    planner->steps += count < MAX_STEPS ? count : MAX_STEPS;
    memory_fill(planner->memory, offset, scalar, count, FLOATS_MIXED);
}

static void fill_matrix(Planner *planner, uint32_t type, Place place)
{
    const Reflection *module = planner->module;
    uint32_t column = reflect_word(module, type, 2);
    uint32_t columns = reflect_word(module, type, 3);
    uint32_t rows = reflect_word(module, column, 3);
    if (columns > 4 || rows > 4)
        FAIL(planner->arena, "matrix %%%u is larger than 4 by 4", type);
    for (uint64_t i = 0; i < (place.row_major ? rows : columns); i++)
        fill_scalars(planner, reflect_word(module, column, 2),
                     place.offset + i * place.matrix_stride, place.row_major ? columns : rows);
}

/* Also serves a pointer type with a stride, through which a shader may index. */
static void fill_array(Planner *planner, uint32_t type, uint32_t element, uint64_t length,
                       Place place)
{
    uint32_t stride =
        reflect_decoration(planner->module, type, REFLECT_NONE, SpvDecorationArrayStride);
    if (stride == REFLECT_NONE || stride == 0)
        FAIL(planner->arena, "array %%%u has no stride", type);
    if (!length && place.end) {
        length = place.end > place.offset ? (place.end - place.offset) / stride : 0;
    } else if (!length) {
        length = OPEN_ARRAY_SIZE / stride + 1;
        length = length < OPEN_ARRAY_LENGTH ? length : OPEN_ARRAY_LENGTH;
    }
    for (; length > 0; length--, place.offset += stride)
        fill_type(planner, element, place);
}

static void fill_struct(Planner *planner, uint32_t type, Place place)
{
    const Reflection *module = planner->module;
    for (uint32_t i = 0; i < reflect_member_count(module, type); i++) {
        uint32_t offset = reflect_decoration(module, type, i, SpvDecorationOffset);
        if (offset == REFLECT_NONE)
            FAIL(planner->arena, "member %u of struct %%%u has no offset", i, type);
        Place member = place;
        member.offset += offset;
        member.matrix_stride = reflect_decoration(module, type, i, SpvDecorationMatrixStride);
        member.row_major =
            reflect_decoration(module, type, i, SpvDecorationRowMajor) != REFLECT_NONE;
        fill_type(planner, reflect_word(module, type, 2 + i), member);
    }
}

/* Holds the pointer's type until `planner_add_pointees` has something to point it at. */
static void fill_pointer(Planner *planner, uint64_t type, uint64_t offset)
{
    memory_fill(planner->memory, offset, SCALAR_ADDRESS, 1, FLOATS_MIXED);
    memcpy(planner->memory->bytes + offset, &type, sizeof type);
}

static void fill_type(Planner *planner, uint32_t type, Place place)
{
    const Reflection *module = planner->module;
    uint32_t element = reflect_word(module, type, 2);
    if (++place.depth > REFLECT_MAX_DEPTH || ++planner->steps > MAX_STEPS)
        FAIL(planner->arena, "a buffer's type is too large or nested too deeply");
    switch (reflect_op(module, type)) {
    case SpvOpTypeVector:
        fill_scalars(planner, element, place.offset, reflect_word(module, type, 3));
        break;
    case SpvOpTypeMatrix:
        fill_matrix(planner, type, place);
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        fill_array(planner, type, element, reflect_array_length(module, type), place);
        break;
    case SpvOpTypeStruct:
        fill_struct(planner, type, place);
        break;
    case SpvOpTypePointer:
        fill_pointer(planner, type, place.offset);
        break;
    default:
        fill_scalars(planner, type, place.offset, 1);
    }
}

static const VerifyBuffer *given_contents(const VerifyOptions *options, const Resource *resource)
{
    for (size_t i = 0; resource->role == ROLE_DESCRIPTOR && i < options->buffer_count; i++)
        if (options->buffers[i].set == resource->set &&
            options->buffers[i].binding == resource->binding && options->buffers[i].size > 0)
            return &options->buffers[i];
    return NULL;
}

/* Pointers stay as they were seeded: a caller cannot know a device address. */
static void copy_contents(Memory *memory, size_t offset, const VerifyBuffer *given)
{
    for (size_t i = 0; i < given->size; i++) {
        if (memory->scalars[offset + i] == SCALAR_ADDRESS)
            i += scalar_size(SCALAR_ADDRESS) - 1;
        else
            memory->bytes[offset + i] = ((const uint8_t *)given->data)[i];
    }
}

void planner_add_buffer(Planner *planner, Resource resource, uint32_t type)
{
    Memory *memory = planner->memory;
    const VerifyBuffer *given = given_contents(planner->module->options, &resource);
    planner_begin(planner, &resource);
    Place place = {.offset = resource.offset, .end = given ? resource.offset + given->size : 0};
    fill_type(planner, type, place);
    uint64_t end = memory->size > resource.offset ? memory->size : resource.offset + 1;
    end = given ? place.end : (end + BUFFER_GRANULE - 1) / BUFFER_GRANULE * BUFFER_GRANULE;
    memory_grow(memory, end);
    if (given)
        copy_contents(memory, resource.offset, given);
    resource.size = (uint32_t)(end - resource.offset);
    planner_add(planner, &resource);
}

static void add_pointee(Planner *planner, uint32_t pointer)
{
    Resource resource = {.role = ROLE_POINTEE, .binding = pointer, .writable = true};
    uint32_t type = reflect_word(planner->module, pointer, 3);
    if (!reflect_decorated(planner->module, pointer, SpvDecorationArrayStride)) {
        planner_add_buffer(planner, resource, type);
        return;
    }
    planner_begin(planner, &resource);
    fill_array(planner, pointer, type, 0, (Place){.offset = resource.offset});
    planner_add(planner, &resource);
}

/* All pointers of one type share their target, so they alias and cyclic types come to an end. */
void planner_add_pointees(Planner *planner)
{
    Memory *memory = planner->memory;
    for (size_t at = 0; at < memory->size; at++) {
        if (memory->scalars[at] != SCALAR_ADDRESS)
            continue;
        uint32_t type = (uint32_t)scalar_bits(SCALAR_ADDRESS, memory->bytes + at);
        if (!plan_find(planner->plan, ROLE_POINTEE, 0, type))
            add_pointee(planner, type);
        uint64_t target = plan_find(planner->plan, ROLE_POINTEE, 0, type)->offset;
        memcpy(memory->bytes + at, &target, sizeof target);
    }
}
