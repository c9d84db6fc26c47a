/* Messages, sizes and durations for a terminal. */
#include "base/text.h"

#include "base/alloc.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

size_t text_decode(const char *text, uint32_t *code_point)
{
    static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code_point = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;

    size_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t value = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    *code_point = value;
    bool surrogate = value >= 0xd800 && value <= 0xdfff;
    return value < least_of_length[length] || value > 0x10ffff || surrogate ? 0 : length;
}

bool text_is_control(uint32_t code_point)
{
    return code_point < 0x20 || (code_point >= 0x7f && code_point < 0xa0);
}

void text_write(FILE *stream, const char *text)
{
    while (*text != '\0') {
        uint32_t code_point = 0;
        size_t length = text_decode(text, &code_point);
        if (length == 0 || text_is_control(code_point))
            fprintf(stream, "\\x%02x", (unsigned char)*text++);
        else
            while (length-- > 0)
                fputc(*text++, stream);
    }
}

bool text_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = alloc_vformat(format, arguments);
    va_end(arguments);

    flockfile(stderr);
    fputs("spvcache: ", stderr);
    text_write(stderr, message);
    fputc('\n', stderr);
    funlockfile(stderr);
    free(message);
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

char *text_quote(const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+,./";
    if (*word != '\0' && word[strspn(word, plain)] == '\0')
        return alloc_format("%s", word);
    char *quoted = alloc_array(strlen(word) + 1, sizeof "'\\''");
    char *end = stpcpy(quoted, "'");
    for (; *word != '\0'; word++)
        end = stpcpy(end, *word == '\'' ? "'\\''" : (char[]){*word, '\0'});
    *end = '\'';
    return quoted;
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
