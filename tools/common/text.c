/* Messages, sizes and durations for a terminal. */
#include "tools/common/text.h"

#include "base/shell_word.h"
#include "tools/common/alloc.h"
#include "tools/common/terminal.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The converter, which is built into libc, is opened at the first byte that is not ASCII. */
static void decode(Character *c, iconv_t *converter)
{
    if (!*converter)
        *converter = iconv_open("WCHAR_T", "UTF-8");
    char *in = (char *)c->bytes;
    char *out = (char *)&c->code_point;
    iconv(*converter, &in, &(size_t){strnlen(in, 4)}, &out, &(size_t){sizeof c->code_point});
    c->is_malformed = in == c->bytes || c->code_point > 0x10ffff;
    if (c->is_malformed)
        c->code_point = 0xfffd;
    else
        c->size = (size_t)(in - c->bytes);
}

static bool is_control(uint32_t code_point)
{
    return code_point < 0x20 || (code_point >= 0x7f && code_point < 0xa0);
}

bool text_escape(FILE *stream, const char *text, Escape *escape)
{
    bool is_well_formed = true;
    iconv_t converter = NULL;
    flockfile(stream);
    for (size_t index = 0; *text != '\0'; index++) {
        Character c = {text, 1, index, .code_point = (unsigned char)*text};
        if (c.code_point >= 0x80)
            decode(&c, &converter);
        c.is_unprintable = c.is_malformed || is_control(c.code_point);
        is_well_formed &= !c.is_malformed;
        if (!escape(stream, &c))
            for (size_t i = 0; i < c.size; i++)
                putc_unlocked(text[i], stream);
        text += c.size;
    }
    funlockfile(stream);
    if (converter)
        iconv_close(converter);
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

static char *text_from(void (*write_text)(FILE *stream, const char *text), const char *text)
{
    char *written = NULL;
    size_t size = 0;
    FILE *stream = alloc_checked(open_memstream(&written, &size));
    write_text(stream, text);
    fclose(stream);
    return alloc_checked(written);
}

char *text_as_shown(const char *text)
{
    return text_from(text_write, text);
}

char *text_quote(const char *word)
{
    return text_from(shell_word_write, word);
}

const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

Label text_size(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; bytes >= 1024; bytes /= 1024, unit++)
        amount /= 1024;
    Label label;
    snprintf(label.text, sizeof label.text, "%.*f %s", unit > 0, amount, units[unit]);
    return label;
}

Label text_duration(double seconds)
{
    Label label;
    if (seconds < 1)
        snprintf(label.text, sizeof label.text, "%.1f ms", seconds * 1000);
    else if (seconds < 120)
        snprintf(label.text, sizeof label.text, "%.1f s", seconds);
    else
        snprintf(label.text, sizeof label.text, "%.0f min", seconds / 60);
    return label;
}

Label text_date(uint64_t seconds_since_1970)
{
    time_t time = (time_t)seconds_since_1970;
    struct tm local;
    Label label;
    if (localtime_r(&time, &local) &&
        strftime(label.text, sizeof label.text, "%Y-%m-%d %H:%M", &local) > 0)
        return label;
    return (Label){"?"};
}
