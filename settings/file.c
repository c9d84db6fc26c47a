#include "settings/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLANKS " \t\f\v"
#define NO_BREAK_SPACE "\xc2\xa0"
#define UTF8_MARK "\xef\xbb\xbf"

enum { MAX_FILE_SIZE = 1 << 20 };

static char *put_utf8(char *out, uint32_t code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    return out;
}

/* Returns the end of the output, which takes at most 3 bytes for every 2. */
static char *convert_utf16(char *out, const unsigned char *bytes, size_t size, bool is_big_endian)
{
    uint32_t high = 0;
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t unit = (uint32_t)bytes[i + !is_big_endian] << 8 | bytes[i + is_big_endian];
        if (high && (unit & 0xfc00) == 0xdc00)
            out = put_utf8(out, 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff)));
        else if ((unit & 0xfc00) != 0xd800)
            out = put_utf8(out, unit);
        high = (unit & 0xfc00) == 0xd800 ? unit : 0;
    }
    return out;
}

/* `text` has room for twice `size`, and a terminator. False if the bytes are not text. */
static bool decode(char *text, const unsigned char *bytes, size_t size)
{
    bool is_big_endian = size >= 2 && memcmp(bytes, "\xfe\xff", 2) == 0;
    bool is_utf16 = is_big_endian || (size >= 2 && memcmp(bytes, "\xff\xfe", 2) == 0);
    size_t mark = is_utf16 ? 2 : size >= 3 && memcmp(bytes, UTF8_MARK, 3) == 0 ? 3 : 0;
    char *end = is_utf16 ? convert_utf16(text, bytes + mark, size - mark, is_big_endian)
                         : mempcpy(text, bytes + mark, size - mark);
    *end = '\0';
    return text + strlen(text) == end && !(is_utf16 && size % 2 != 0);
}

static char *read_text(int fd, size_t size, const char **fault)
{
    /* The bytes are read into the last third, and decoded into the rest. */
    char *text = malloc(3 * size + 1);
    unsigned char *bytes = text ? (unsigned char *)text + 2 * size + 1 : NULL;
    ssize_t count = text ? read(fd, bytes, size) : -1;
    if (count >= 0 && decode(text, bytes, (size_t)count))
        return text;
    *fault = count < 0 ? strerror(errno) : "it is not text in UTF-8 or UTF-16";
    free(text);
    return NULL;
}

char *settings_file_read(const char *path, bool is_personal, const char **fault)
{
    *fault = NULL;
    /* Looked at before it is opened, since opening a pipe or a device has effects. */
    struct stat info;
    if (stat(path, &info) != 0) {
        bool is_absent = errno == ENOENT || errno == ENOTDIR || (errno == EACCES && is_personal);
        *fault = is_absent ? NULL : strerror(errno);
        return NULL;
    }
    if (!S_ISREG(info.st_mode) || info.st_size > MAX_FILE_SIZE) {
        *fault = S_ISREG(info.st_mode) ? "it is larger than 1 MiB" : "it is not a regular file";
        return NULL;
    }
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0) {
        *fault = strerror(errno);
        return NULL;
    }
    char *text = read_text(fd, (size_t)info.st_size, fault);
    close(fd);
    return text;
}

static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        text[--length] = '\0';
    return text;
}

static bool is_blank_or_comment(const char *text)
{
    char first = text[strspn(text, BLANKS)];
    return first == '\0' || first == '#' || first == ';';
}

/* `text` is all that follows the equals sign or colon. */
static void split_value(char *text, SettingsLine *line)
{
    char *start = text + strspn(text, BLANKS);
    if (*start != '"' && *start != '\'') {
        char *end = text;
        while (*end && !(strchr(BLANKS, *end) && is_blank_or_comment(end)))
            end += strchr(BLANKS, *end) ? strspn(end, BLANKS) : 1;
        char *mark = end + strspn(end, BLANKS);
        line->comment = *mark != '\0' ? mark + 1 : NULL;
        *end = '\0';
        line->value = trim(text);
        return;
    }
    char *end = strchr(start + 1, *start);
    if (!end || !is_blank_or_comment(end + 1)) {
        line->fault = end ? "there is text after the closing quote" : "the quote is not closed";
        return;
    }
    *end = '\0';
    line->value = start + 1;
    line->is_quoted = true;
}

/* `text` follows the opening bracket. A name may hold brackets too. */
static void split_section(char *text, SettingsLine *line)
{
    char *end = strchr(text, ']');
    while (end && !is_blank_or_comment(end + 1))
        end = strchr(end + 1, ']');
    if (end)
        *end = '\0';
    else
        line->fault = "the line does not end in ]";
    line->section = end ? trim(text) : "";
}

/* Text copied from a web page has these. In a path or a game's name they are part of the name. */
static void replace_no_break_spaces(char *line)
{
    for (; *line != '\0' && *line != '/' && *line != '['; line++)
        if (strncmp(line, NO_BREAK_SPACE, 2) == 0)
            line[0] = line[1] = ' ';
}

bool settings_file_next(char **text, SettingsLine *line)
{
    while (**text != '\0') {
        char *start = *text;
        char *end = start + strcspn(start, "\r\n");
        *text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
        *end = '\0';
        *line = (SettingsLine){.number = line->number + 1};
        replace_no_break_spaces(start);
        if (is_blank_or_comment(start))
            continue;
        start += strspn(start, BLANKS);
        char *separator = strpbrk(start, "=:");
        if (*start == '[') {
            split_section(start + 1, line);
        } else if (separator) {
            *separator = '\0';
            line->key = trim(start);
            split_value(separator + 1, line);
        } else {
            line->fault = "expected KEY = VALUE";
        }
        return true;
    }
    return false;
}
