/*
 * Walks the instructions of a module that has not been read into the IR. It needs no grammar and
 * nothing to link, and is safe on any bytes, at any alignment and in either byte order.
 */
#ifndef SPVCACHE_IR_RAW_H
#define SPVCACHE_IR_RAW_H

#include <stdint.h>

#include "ir/spirv.h"

typedef struct RawModule {
    const char *bytes;
    size_t word_count;
    bool swapped; /* it has the other byte order */
} RawModule;

typedef struct RawInst {
    const char *bytes;
    size_t offset;   /* in words, from the start of the module */
    uint32_t length; /* in words; 0 past the last, or if it does not fit */
    SpvOp op;
    bool swapped;
} RawInst;

/* Word 0 holds the opcode. Past the instruction's end, every word is 0. */
static inline uint32_t raw_word(RawInst inst, uint32_t index)
{
    uint32_t word = 0;
    if (index < inst.length)
        memcpy(&word, inst.bytes + index * sizeof word, sizeof word);
    return inst.swapped ? __builtin_bswap32(word) : word;
}

/* A word of the whole module, or 0. */
static inline uint32_t raw_word_at(RawModule module, size_t offset)
{
    if (offset >= module.word_count)
        return 0;
    const char *bytes = module.bytes + offset * sizeof(uint32_t);
    return raw_word((RawInst){bytes, .length = 1, .swapped = module.swapped}, 0);
}

/* For code that Vulkan is given, which has this machine's byte order. It is walked faster. */
static inline RawModule raw_native_module(const void *code, size_t size)
{
    return (RawModule){code, size / sizeof(uint32_t), false};
}

static inline RawModule raw_module(const void *code, size_t size)
{
    RawModule module = raw_native_module(code, size);
    module.swapped = raw_word_at(module, 0) == __builtin_bswap32(SpvMagicNumber);
    return module;
}

static inline bool raw_has_magic(RawModule module)
{
    return raw_word_at(module, 0) == SpvMagicNumber;
}

/* 0x00MMmm00, with the major and the minor version. */
static inline uint32_t raw_version(RawModule module)
{
    return raw_word_at(module, 1);
}

static inline uint32_t raw_minor_version(RawModule module)
{
    return raw_version(module) >> 8 & 0xff;
}

static inline uint32_t raw_id_bound(RawModule module)
{
    return raw_word_at(module, 3);
}

/* Whether it has a header and whole words. The instructions are not looked at. */
static inline bool raw_looks_like_module(const void *code, size_t size)
{
    return size >= HEADER_WORDS * sizeof(uint32_t) && size % sizeof(uint32_t) == 0 &&
           raw_has_magic(raw_module(code, size));
}

static inline RawInst raw_inst_at(RawModule module, size_t offset)
{
    uint32_t first = raw_word_at(module, offset);
    uint32_t length = first >> SpvWordCountShift;
    if (length == 0 || length > module.word_count - offset)
        return (RawInst){.offset = offset};
    return (RawInst){module.bytes + offset * sizeof first, offset, length,
                     (SpvOp)(first & SpvOpCodeMask), module.swapped};
}

/* Stops at the first instruction whose length is wrong. */
#define FOR_RAW_INSTS(inst, module)                                                                \
    for (RawInst inst = raw_inst_at(module, HEADER_WORDS); (inst).length;                          \
         (inst) = raw_inst_at(module, (inst).offset + (inst).length))

/* The offset at which a walk stops. */
static inline size_t raw_end(RawModule module)
{
    size_t end = HEADER_WORDS;
    FOR_RAW_INSTS (inst, module)
        end += inst.length;
    return end;
}

static inline bool raw_is_whole(RawModule module)
{
    return raw_end(module) == module.word_count;
}

/* A character of the string that starts at word `index`. */
static inline char raw_char(RawInst inst, uint32_t index, size_t at)
{
    return (char)(raw_word(inst, index + (uint32_t)(at / 4)) >> at % 4 * 8);
}

/* Copies that string, cut to fit `size`, and gives `text`. */
static inline char *raw_string(RawInst inst, uint32_t index, char *text, size_t size)
{
    size_t at = 0;
    while (at + 1 < size && (text[at] = raw_char(inst, index, at)))
        at++;
    text[at] = '\0';
    return text;
}

static inline bool raw_string_is(RawInst inst, uint32_t index, const char *text)
{
    for (size_t at = 0; raw_char(inst, index, at) == text[at]; at++)
        if (!text[at])
            return true;
    return false;
}

typedef struct RawName {
    char text[80];
} RawName;

/* What an OpExtension or an OpExtInstImport names. */
static inline RawName raw_name(RawInst inst)
{
    RawName name;
    raw_string(inst, inst.op == SpvOpExtension ? 1 : 2, name.text, sizeof name.text);
    return name;
}

static inline bool raw_is_spec_id(RawInst inst)
{
    return inst.op == SpvOpDecorate && raw_word(inst, 2) == SpvDecorationSpecId;
}

#endif
