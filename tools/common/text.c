/* Messages for a terminal. */
#include "tools/common/text.h"

#include "tools/common/alloc.h"
#include "tools/common/terminal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* For a first byte that is not ASCII. Windows has no iconv, and mbrtoc32() goes by the locale. */
static void decode(Character *c)
{
    static const uint32_t least[] = {[2] = 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)c->bytes;
    size_t size = *bytes >= 0xf0 ? 4 : *bytes >= 0xe0 ? 3 : 2;
    uint32_t value = *bytes & (0xffU >> size);
    size_t count = 1;
    for (; count < size && (bytes[count] & 0xc0) == 0x80; count++)
        value = value << 6 | (bytes[count] & 0x3f);
    bool is_surrogate = value >= 0xd800 && value < 0xe000;
    c->is_malformed =
        *bytes < 0xc0 || count < size || value < least[size] || is_surrogate || value > 0x10ffff;
    c->code_point = c->is_malformed ? 0xfffd : value;
    c->size = c->is_malformed ? 1 : size;
}

static bool is_control(uint32_t code_point)
{
    return code_point < 0x20 || (code_point >= 0x7f && code_point < 0xa0);
}

bool text_escape(FILE *stream, const char *text, Escape *escape)
{
    bool is_well_formed = true;
    flockfile(stream);
    for (size_t index = 0; *text != '\0'; index++) {
        Character c = {text, 1, index, .code_point = (unsigned char)*text};
        if (c.code_point >= 0x80)
            decode(&c);
        c.is_unprintable = c.is_malformed || is_control(c.code_point);
        is_well_formed &= !c.is_malformed;
        if (!escape(stream, &c))
            for (size_t i = 0; i < c.size; i++)
                putc_unlocked(text[i], stream);
        text += c.size;
    }
    funlockfile(stream);
    return is_well_formed;
}

bool text_write_bytes(FILE *stream, const char *format, const Character *character)
{
    for (size_t i = 0; i < character->size; i++)
        fprintf(stream, format, (unsigned char)character->bytes[i]);
    return true;
}

static bool escape_for_terminal(FILE *stream, const Character *c)
{
    return c->is_unprintable && text_write_bytes(stream, "\\x%02x", c);
}

void text_write(FILE *stream, const char *text)
{
    text_escape(stream, text, escape_for_terminal);
}

__attribute__((format(printf, 3, 0))) static void write_line(FILE *stream, const char *prefix,
                                                             const char *format, va_list arguments)
{
    char *line = alloc_vformat(format, arguments);
    terminal_erase_status();
    flockfile(stream);
    fputs(prefix, stream);
    text_write(stream, line);
    fputc('\n', stream);
    funlockfile(stream);
    free(line);
}

void text_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(stdout, "", format, arguments);
    va_end(arguments);
}

bool text_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(stderr, "spvcache: ", format, arguments);
    va_end(arguments);
    return false;
}

/* A stream remembers that it failed, but not why. */
int text_flush_output(void)
{
    static int first_error;
    errno = EIO;
    if ((fflush(stdout) != 0 || ferror(stdout)) && first_error == 0)
        first_error = errno;
    return first_error;
}
