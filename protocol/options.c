/*
 * The canonical encoding of options: tagged fields in rising order, defaults left out. A new
 * option therefore changes no existing encoding.
 */
#include "protocol/wire.h"

#include <stdlib.h>

typedef enum Tag { TAG_FLAGS = 1, TAG_STAGE, TAG_ENTRY, TAG_PASSES, TAG_SKIP, TAG_SPECS } Tag;

enum { FIELD_HEADER_SIZE = 8, SPEC_SIZE = 16 };

_Static_assert(sizeof(ProtocolSpec) <= SPEC_SIZE, "decoded values fit in their encoded size");

static int compare_specs(const void *left, const void *right)
{
    uint32_t left_id = ((const ProtocolSpec *)left)->id;
    uint32_t right_id = ((const ProtocolSpec *)right)->id;
    return (left_id > right_id) - (left_id < right_id);
}

void protocol_sort_specs(ProtocolSpec *specs, size_t count)
{
    if (count > 1) {
        qsort(specs, count, sizeof *specs, compare_specs);
    }
}

static size_t number_size(uint32_t number)
{
    return number ? sizeof number : 0;
}

/* With its terminator, so that a decoder can use the text where it lies. */
static size_t text_size(const char *text)
{
    return text && *text ? strlen(text) + 1 : 0;
}

static size_t field_size(size_t value_size)
{
    return value_size ? FIELD_HEADER_SIZE + value_size : 0;
}

size_t protocol_options_size(const ProtocolOptions *options)
{
    return field_size(number_size(options->flags)) + field_size(number_size(options->stage)) +
           field_size(text_size(options->entry)) + field_size(text_size(options->passes)) +
           field_size(text_size(options->skip)) + field_size(options->spec_count * SPEC_SIZE);
}

static void begin_field(uint8_t **at, Tag tag, size_t size)
{
    if (size > 0) {
        wire_put(at, tag, 4);
        wire_put(at, size, 4);
    }
}

static void put_number(uint8_t **at, Tag tag, uint32_t number)
{
    begin_field(at, tag, number_size(number));
    wire_put(at, number, number_size(number));
}

static void put_text(uint8_t **at, Tag tag, const char *text)
{
    begin_field(at, tag, text_size(text));
    wire_put_bytes(at, (ProtocolBytes){text, text_size(text)});
}

void protocol_encode_options(uint8_t *out, const ProtocolOptions *options)
{
    put_number(&out, TAG_FLAGS, options->flags);
    put_number(&out, TAG_STAGE, options->stage);
    put_text(&out, TAG_ENTRY, options->entry);
    put_text(&out, TAG_PASSES, options->passes);
    put_text(&out, TAG_SKIP, options->skip);
    begin_field(&out, TAG_SPECS, options->spec_count * SPEC_SIZE);
    for (size_t i = 0; i < options->spec_count; i++) {
        wire_put(&out, options->specs[i].id, 4);
        wire_put(&out, options->specs[i].size, 4);
        wire_put(&out, options->specs[i].value, 8);
    }
}

static ProtocolError get_number(ProtocolBytes value, uint32_t *number)
{
    WireReader reader = wire_reader(value);
    *number = (uint32_t)wire_get(&reader, 4);
    return value.size == number_size(*number) ? PROTOCOL_OK : PROTOCOL_MALFORMED;
}

static ProtocolError get_text(ProtocolBytes value, const char **text)
{
    *text = value.data;
    bool valid = value.size > 1 && strnlen(*text, value.size) == value.size - 1;
    return valid ? PROTOCOL_OK : PROTOCOL_MALFORMED;
}

static bool spec_valid(const ProtocolSpec *spec)
{
    bool narrow = spec->size == 1 || spec->size == 2 || spec->size == 4;
    return spec->size == 8 || (narrow && spec->value >> (8 * spec->size) == 0);
}

static ProtocolError get_specs(ProtocolBytes value, ProtocolOptions *options, ProtocolSpec *specs)
{
    WireReader reader = wire_reader(value);
    uint64_t least_id = 0;
    for (; reader.left > 0; options->spec_count++) {
        ProtocolSpec spec;
        spec.id = (uint32_t)wire_get(&reader, 4);
        spec.size = (uint32_t)wire_get(&reader, 4);
        spec.value = wire_get(&reader, 8);
        if (reader.overrun || spec.id < least_id || !spec_valid(&spec)) {
            return PROTOCOL_MALFORMED;
        }
        least_id = (uint64_t)spec.id + 1;
        if (specs) {
            specs[options->spec_count] = spec;
        }
    }
    options->specs = specs;
    return PROTOCOL_OK;
}

static ProtocolError get_field(uint64_t tag, ProtocolBytes value, ProtocolOptions *options,
                               ProtocolSpec *specs)
{
    switch (tag) {
    case TAG_FLAGS:
        return get_number(value, &options->flags);
    case TAG_STAGE:
        return get_number(value, &options->stage);
    case TAG_ENTRY:
        return get_text(value, &options->entry);
    case TAG_PASSES:
        return get_text(value, &options->passes);
    case TAG_SKIP:
        return get_text(value, &options->skip);
    case TAG_SPECS:
        return get_specs(value, options, specs);
    default:
        return PROTOCOL_UNSUPPORTED;
    }
}

ProtocolError protocol_decode_options(ProtocolBytes encoded, ProtocolOptions *options,
                                      ProtocolSpec *specs)
{
    *options = (ProtocolOptions){0};
    WireReader reader = wire_reader(encoded);
    uint64_t previous_tag = 0;
    ProtocolError error = PROTOCOL_OK;
    while (reader.left > 0 && error == PROTOCOL_OK) {
        uint64_t tag = wire_get(&reader, 4);
        ProtocolBytes value = wire_take(&reader, (size_t)wire_get(&reader, 4));
        if (reader.overrun || tag <= previous_tag || value.size == 0) {
            return PROTOCOL_MALFORMED;
        }
        previous_tag = tag;
        error = get_field(tag, value, options, specs);
    }
    return error;
}
