#include "base/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define UTF8_MARK "\xef\xbb\xbf"
#define NOT_TEXT "it is not text in UTF-8 or UTF-16"

/* With no `text`, the system's own words serve. */
static char *fail(const char **fault, int error, const char *text)
{
    *fault = text ? text : strerror(error);
    errno = error;
    return NULL;
}

static bool starts_with(const char *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

static char *copy_utf8(const char *bytes, size_t size, const char **fault)
{
    if (size > 0 && memchr(bytes, '\0', size))
        return fail(fault, EILSEQ, NOT_TEXT);
    size_t mark = starts_with(bytes, size, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
    char *text = calloc(size + 1, 1);
    return text ? memcpy(text, size > 0 ? bytes + mark : "", size - mark)
                : fail(fault, ENOMEM, NULL);
}

/* In the byte order of the mark at the start. 0, which no text has, past the end. */
static uint32_t utf16_unit(const char *bytes, size_t size, size_t at)
{
    bool is_big_endian = bytes[0] == '\xfe';
    if (at + 1 >= size)
        return 0;
    return (uint32_t)(uint8_t)bytes[at + !is_big_endian] << 8 | (uint8_t)bytes[at + is_big_endian];
}

static char *write_utf8(char *end, uint32_t code_point)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int tail = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    *end++ = (char)(leads[tail] | code_point >> 6 * tail);
    while (tail-- > 0)
        *end++ = (char)(0x80 | (code_point >> 6 * tail & 0x3f));
    return end;
}

/* Not iconv, for which libc loads a module: a static program cannot, and a game's must not. */
static char *convert_utf16(const char *bytes, size_t size, const char **fault)
{
    enum { HIGH = 0xd800, LOW = 0xdc00, HALF_BITS = 10 };
    char *text = calloc(2, size);
    if (!text)
        return fail(fault, ENOMEM, NULL);
    char *end = text;
    for (size_t at = 2; at < size; at += 2) {
        uint32_t code_point = utf16_unit(bytes, size, at);
        uint32_t low = utf16_unit(bytes, size, at + 2) - LOW;
        if ((code_point - HIGH) >> HALF_BITS == 0 && low >> HALF_BITS == 0) {
            code_point = 0x10000 + ((code_point - HIGH) << HALF_BITS) + low;
            at += 2;
        } else if (code_point == 0 || (code_point - HIGH) >> HALF_BITS < 2) {
            free(text);
            return fail(fault, EILSEQ, NOT_TEXT);
        }
        end = write_utf8(end, code_point);
    }
    return text;
}

char *text_file_decode(const char *bytes, size_t size, const char **fault)
{
    bool is_utf16 = starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff");
    return is_utf16 ? convert_utf16(bytes, size, fault) : copy_utf8(bytes, size, fault);
}

#ifndef _WIN32
char *text_file_read(const char *path, size_t most, const char **fault)
{
    /* Looked at before it is opened, since opening a pipe or a device has effects. */
    struct stat file;
    if (stat(path, &file) != 0)
        return fail(fault, errno, NULL);
    if (!S_ISREG(file.st_mode))
        return fail(fault, EINVAL, "it is not a regular file");
    if (file.st_size > (off_t)most)
        return fail(fault, EFBIG, NULL);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return fail(fault, errno, NULL);
    char *bytes = malloc((size_t)file.st_size + 1);
    ssize_t count = bytes ? read(fd, bytes, (size_t)file.st_size) : -1;
    char *text =
        count < 0 ? fail(fault, errno, NULL) : text_file_decode(bytes, (size_t)count, fault);
    free(bytes);
    close(fd);
    return text;
}
#endif
