/* The header, the byte order and the word counts. */
#include <ctype.h>

#include "ir/reader.h"

#define REJECT(...) failure_raise(arena->failure, REASON_INVALID, __VA_ARGS__)

enum { SNIFFED_BYTES = 512 };

/* Names the kind of text that was sent in place of a binary, or gives NULL. */
static const char *describe_text(const unsigned char *bytes, size_t size)
{
    char text[SNIFFED_BYTES + 1] = {0};
    size_t length = size < SNIFFED_BYTES ? size : SNIFFED_BYTES;
    for (size_t i = 0; i < length; i++)
        if (bytes[i] < ' ' && !isspace(bytes[i]))
            return NULL;
    memcpy(text, bytes, length);
    if (strstr(text, "OpCapability") || strstr(text, "; SPIR-V"))
        return "SPIR-V assembly text (assemble it with spirv-as)";
    if (strstr(text, "#version") || strstr(text, "void main"))
        return "GLSL source text (compile it to SPIR-V first)";
    return "text";
}

static bool check_magic(Arena *arena, const void *bytes, size_t size)
{
    uint32_t magic = 0;
    memcpy(&magic, bytes, size < sizeof magic ? size : sizeof magic);
    if (magic == SpvMagicNumber || magic == __builtin_bswap32(SpvMagicNumber))
        return magic != SpvMagicNumber;
    const char *text = describe_text(bytes, size);
    if (text)
        REJECT("not a SPIR-V binary but %s: wrong magic number at word 0", text);
    if (size < sizeof magic)
        REJECT("cut short inside the header, at word 0");
    REJECT("not SPIR-V: wrong magic number 0x%08x at word 0", magic);
}

static void check_header(Arena *arena, const uint32_t *header)
{
    uint32_t major = header[1] >> 16;
    uint32_t minor = header[1] >> 8 & 0xff;
    if (major == 0 || major > 0xff || (header[1] & 0xff))
        REJECT("malformed version 0x%08x at word 1", header[1]);
    if (major > 1 || minor > NEWEST_MINOR_VERSION)
        failure_raise(arena->failure, REASON_VERSION, "unknown SPIR-V version %u.%u", major, minor);
    if (header[3] > MAX_ID_BOUND)
        REJECT("id bound %u is past the limit of 4,194,303, at word 3", header[3]);
}

static uint32_t count_instructions(Arena *arena, const uint32_t *words, size_t word_count)
{
    uint32_t count = 0;
    size_t offset = HEADER_WORDS;
    size_t length = 0;
    for (; offset < word_count; offset += length, count++) {
        length = words[offset] >> 16;
        if (length == 0)
            REJECT("an instruction has a word count of zero, at word %zu", offset);
    }
    size_t last = offset - length;
    if (offset > word_count)
        REJECT("cut short: %s needs %zu words but %zu are left, at word %zu",
               grammar_op_name(words[last] & 0xffff), length, word_count - last, last);
    return count;
}

Frame read_frame(Arena *arena, const void *bytes, size_t size)
{
    if (size == 0)
        REJECT("empty: no SPIR-V header at word 0");
    if (size > MAX_MODULE_BYTES)
        REJECT("larger than the limit of 64 MiB, at word %u", MAX_MODULE_BYTES / 4);
    Frame frame = {.swapped = check_magic(arena, bytes, size), .word_count = size / 4};
    if (frame.word_count < HEADER_WORDS)
        REJECT("cut short inside the header, at word %u", frame.word_count);
    if (size % 4)
        REJECT("cut short: %zu bytes are not whole words, at word %u", size, frame.word_count);

    frame.words = memcpy(arena_alloc(arena, size), bytes, size);
    if (frame.swapped)
        for (uint32_t i = 0; i < frame.word_count; i++)
            frame.words[i] = __builtin_bswap32(frame.words[i]);
    check_header(arena, frame.words);
    frame.instruction_count = count_instructions(arena, frame.words, frame.word_count);
    return frame;
}
