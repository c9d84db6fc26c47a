/*
 * Ids rise through a module, so that equal code has unequal bytes. The filter gives each operand as
 * its distance from that of the last instruction with the same opcode, which repeats. It knows
 * nothing of SPIR-V but an instruction's length.
 */
#include "store/filter.h"

#include <endian.h>
#include <string.h>

enum {
    WORD = sizeof(uint32_t),
    HEADER_WORDS = 5,
    OPCODES = 256,           /* others share a history with these */
    OPERANDS = 8,            /* likewise */
    FIRST_LITERAL = 1 << 19, /* higher words, such as text and floats, are left as they are */
    LITERAL_MARK = 0,
    MOST_BYTES_PER_WORD = 6,
};

size_t filter_bound(size_t size)
{
    return size / WORD * MOST_BYTES_PER_WORD + WORD;
}

/* Seven bits a byte, the lowest first, in three bytes at most. */
static uint8_t *put_number(uint8_t *out, uint32_t number)
{
    for (; number > 0x7f; number >>= 7) {
        *out++ = (uint8_t)(number | 0x80);
    }
    *out++ = (uint8_t)number;
    return out;
}

static inline uint32_t take_number(const uint8_t **in)
{
    uint32_t number = *(*in)++;
    if (number > 0x7f) {
        number = (number & 0x7f) | (uint32_t)(*(*in)++) << 7;
        if (number > 0x3fff) {
            number = (number & 0x3fff) | (uint32_t)(*(*in)++) << 14;
        }
    }
    return number;
}

static uint32_t load_word(const uint8_t *in)
{
    uint32_t word;
    memcpy(&word, in, WORD);
    return le32toh(word);
}

static void store_word(uint8_t *out, uint32_t word)
{
    word = htole32(word);
    memcpy(out, &word, WORD);
}

/* How many words of an instruction of that length follow its first, with `left` still to come. */
static size_t operand_count(uint32_t length, size_t left)
{
    size_t count = length > 0 ? length - 1 : 0;
    return count < left ? count : left;
}

static uint8_t *put_operand(uint8_t *out, uint32_t word, uint32_t *previous)
{
    if (word >= FIRST_LITERAL) {
        *out++ = LITERAL_MARK;
        store_word(out, word);
        return out + WORD;
    }
    uint32_t step = word >= *previous ? 2 * (word - *previous) + 1 : 2 * (*previous - word);
    *previous = word;
    return put_number(out, step);
}

static inline uint32_t take_operand(const uint8_t **in, uint32_t *previous)
{
    if (**in == LITERAL_MARK) {
        *in += 1 + WORD;
        return load_word(*in - WORD);
    }
    uint32_t step = take_number(in);
    return *previous += step % 2 ? step / 2 : -(step / 2);
}

/* The module's header counts as the operands of an instruction with opcode 0. */
size_t filter_apply(BorrowedBytes module, uint8_t *filtered)
{
    uint32_t history[OPCODES][OPERANDS] = {0};
    const uint8_t *in = module.data;
    uint8_t *out = filtered;
    uint32_t opcode = 0;
    uint32_t length = 1 + HEADER_WORDS;
    for (size_t left = module.size / WORD;; left--, in += WORD) {
        size_t count = operand_count(length, left);
        for (size_t i = 0; i < count; i++, in += WORD) {
            out = put_operand(out, load_word(in), &history[opcode % OPCODES][i % OPERANDS]);
        }
        if ((left -= count) == 0) {
            break;
        }
        opcode = load_word(in) & UINT16_MAX;
        length = load_word(in) >> 16;
        out = put_number(put_number(out, opcode), length);
    }
    for (size_t i = 0; i < module.size % WORD; i++) {
        *out++ = *in++;
    }
    return (size_t)(out - filtered);
}

size_t filter_undo(const uint8_t *filtered, uint8_t *out, size_t size)
{
    uint32_t history[OPCODES][OPERANDS] = {0};
    const uint8_t *in = filtered;
    uint32_t opcode = 0;
    uint32_t length = 1 + HEADER_WORDS;
    for (size_t left = size / WORD;; left--, out += WORD) {
        size_t count = operand_count(length, left);
        for (size_t i = 0; i < count; i++, out += WORD) {
            store_word(out, take_operand(&in, &history[opcode % OPCODES][i % OPERANDS]));
        }
        if ((left -= count) == 0) {
            break;
        }
        opcode = take_number(&in);
        length = take_number(&in);
        store_word(out, length << 16 | opcode);
    }
    memcpy(out, in, size % WORD);
    return (size_t)(in - filtered) + size % WORD;
}
