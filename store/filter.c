/*
 * Ids rise through a module, so that equal code has unequal bytes. The filter gives each operand as
 * its distance from that of the last instruction with the same opcode, which repeats. It knows
 * nothing of SPIR-V but an instruction's length, which mostly repeats too.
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
    FIRST_SHORT_OPCODE = 16, /* a lower byte is a length, and the opcode follows it */
    USUAL_LENGTH = 4,
    TEXT_MARK = 0x808080, /* no number starts with three bytes that have these bits */
};

/* Of the last instruction with each opcode. */
typedef struct History {
    uint32_t operands[OPCODES][OPERANDS];
    uint8_t lengths[OPCODES];
} History;

static void history_init(History *history)
{
    memset(history->operands, 0, sizeof history->operands);
    memset(history->lengths, USUAL_LENGTH, sizeof history->lengths);
}

size_t filter_bound(size_t size)
{
    return size / WORD * MOST_BYTES_PER_WORD + WORD;
}

/* Seven bits a byte, the lowest first, in three bytes at most. It may write one byte more. */
static uint8_t *put_number(uint8_t *out, uint32_t number)
{
    if (__builtin_expect(number > 0x3fff, 0)) {
        *out++ = (uint8_t)(number | 0x80);
        number >>= 7;
    }
    /* Without a branch, which would often be mispredicted. */
    uint32_t more = number > 0x7f;
    out[0] = (uint8_t)(number | more << 7);
    out[1] = (uint8_t)(number >> 7);
    return out + 1 + more;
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

static uint8_t *put_literal(uint8_t *out, uint32_t word)
{
    *out++ = LITERAL_MARK;
    store_word(out, word);
    return out + WORD;
}

static uint32_t take_literal(const uint8_t **in)
{
    *in += 1 + WORD;
    return load_word(*in - WORD);
}

static uint8_t *put_first_word(FilterForm form, uint8_t *out, uint32_t word, History *history)
{
    uint32_t opcode = word & UINT16_MAX;
    uint32_t length = word >> 16;
    if (form == FILTER_PLAIN) {
        return put_number(put_number(out, opcode), length);
    }
    if (opcode >= OPCODES || length == 0 || length >= FIRST_SHORT_OPCODE) {
        return put_literal(out, word);
    }
    *out = (uint8_t)length;
    out += (opcode < FIRST_SHORT_OPCODE) | (history->lengths[opcode] != length);
    *out = (uint8_t)opcode;
    history->lengths[opcode] = (uint8_t)length;
    return out + 1;
}

static inline uint32_t take_first_word(FilterForm form, const uint8_t **in, History *history)
{
    if (form == FILTER_PLAIN) {
        uint32_t opcode = take_number(in);
        return take_number(in) << 16 | opcode;
    }
    if (**in == LITERAL_MARK) {
        return take_literal(in);
    }
    uint8_t opcode = *(*in)++;
    if (opcode < FIRST_SHORT_OPCODE) {
        uint8_t length = opcode;
        opcode = *(*in)++;
        history->lengths[opcode] = length;
    }
    return (uint32_t)history->lengths[opcode] << 16 | opcode;
}

static uint8_t *put_operand(FilterForm form, uint8_t *out, uint32_t word, uint32_t *previous)
{
    if (__builtin_expect(word < FIRST_LITERAL, 1)) {
        uint32_t distance = word - *previous;
        *previous = word;
        return put_number(out, ((distance << 1) ^ -(distance >> 31)) + 1); /* zigzag, from 1 */
    }
    if (form == FILTER_COMPACT && !(word & TEXT_MARK)) {
        store_word(out, word | TEXT_MARK);
        return out + WORD;
    }
    return put_literal(out, word);
}

static inline uint32_t take_operand(const uint8_t **in, uint32_t *previous)
{
    uint32_t step = **in;
    if (__builtin_expect(step - 1 < 0x7f, 1)) {
        ++*in;
    } else if (step == LITERAL_MARK) {
        return take_literal(in);
    } else if ((load_word(*in) & TEXT_MARK) == TEXT_MARK) {
        *in += WORD;
        return load_word(*in - WORD) & ~(uint32_t)TEXT_MARK;
    } else {
        step = take_number(in);
    }
    step--;
    return *previous += (step >> 1) ^ -(step & 1);
}

/* The module's header counts as the operands of an instruction with opcode 0. */
size_t filter_apply(FilterForm form, BorrowedBytes module, uint8_t *filtered)
{
    History history;
    history_init(&history);
    const uint8_t *in = module.data;
    uint8_t *out = filtered;
    uint32_t first = (1 + HEADER_WORDS) << 16;
    for (size_t left = module.size / WORD;; left--, in += WORD) {
        size_t count = operand_count(first >> 16, left);
        uint32_t *previous = history.operands[first % OPCODES];
        for (size_t i = 0; i < count; i++, in += WORD) {
            out = put_operand(form, out, load_word(in), &previous[i % OPERANDS]);
        }
        if ((left -= count) == 0) {
            break;
        }
        first = load_word(in);
        out = put_first_word(form, out, first, &history);
    }
    for (size_t i = 0; i < module.size % WORD; i++) {
        *out++ = *in++;
    }
    return (size_t)(out - filtered);
}

size_t filter_undo(FilterForm form, const uint8_t *filtered, uint8_t *out, size_t size)
{
    History history;
    history_init(&history);
    const uint8_t *in = filtered;
    uint32_t first = (1 + HEADER_WORDS) << 16;
    for (size_t left = size / WORD;; left--, out += WORD) {
        size_t count = operand_count(first >> 16, left);
        uint32_t *previous = history.operands[first % OPCODES];
        for (size_t i = 0; i < count; i++, out += WORD) {
            store_word(out, take_operand(&in, &previous[i % OPERANDS]));
        }
        if ((left -= count) == 0) {
            break;
        }
        first = take_first_word(form, &in, &history);
        store_word(out, first);
    }
    memcpy(out, in, size % WORD);
    return (size_t)(in - filtered) + size % WORD;
}
