#include "settings/file.h"

#include "base/text_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define BLANKS " \t\f\v"
#define NO_BREAK_SPACE "\xc2\xa0"

enum { MAX_FILE_SIZE = 1 << 20 };

char *settings_file_read(const char *path, bool is_personal, const char **fault)
{
    *fault = NULL;
    if (stat(path, &(struct stat){0}) != 0 &&
        (errno == ENOENT || errno == ENOTDIR || (errno == EACCES && is_personal)))
        return NULL;
    char *text = text_file_read(path, MAX_FILE_SIZE, fault);
    if (!text && errno == EFBIG)
        *fault = "it is larger than 1 MiB";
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
