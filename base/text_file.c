#include "base/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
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
    char *text = strndup(size > 0 ? bytes + mark : "", size - mark);
    return text ? text : fail(fault, ENOMEM, NULL);
}

/* For this, libc loads a module of its own. So no other file may lead here inside a game. */
static char *convert_utf16(const char *bytes, size_t size, const char **fault)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return fail(fault, ENOTSUP, "this system cannot convert UTF-16; save it as UTF-8");
    size_t room = 2 * size;
    char *converted = malloc(room);
    char *end = converted;
    bool is_whole = converted && iconv(converter, (char **)&bytes, &size, &end, &room) == 0;
    iconv_close(converter);
    char *text = is_whole    ? copy_utf8(converted, (size_t)(end - converted), fault)
                 : converted ? fail(fault, EILSEQ, NOT_TEXT)
                             : fail(fault, ENOMEM, NULL);
    free(converted);
    return text;
}

char *text_file_decode(const char *bytes, size_t size, const char **fault)
{
    bool is_utf16 = starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff");
    return is_utf16 ? convert_utf16(bytes, size, fault) : copy_utf8(bytes, size, fault);
}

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
