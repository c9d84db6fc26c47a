/* Reads a VDF file token by token, in constant memory. */
#include "clients/cli/steam/vdf.h"

#include <ctype.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef enum Token { TOKEN_END, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_TEXT } Token;

/* Longer text is cut short: it could not be a path. */
typedef struct Text {
    char bytes[PATH_MAX + 1];
    size_t length;
} Text;

static void append(Text *text, int character)
{
    if (text->length + 1 < sizeof text->bytes)
        text->bytes[text->length++] = (char)character;
    text->bytes[text->length] = '\0';
}

static Token read_quoted(FILE *file, Text *text)
{
    for (int next = getc(file); next != EOF; next = getc(file)) {
        if (next == '"')
            return TOKEN_TEXT;
        if (next == '\\') {
            next = getc(file);
            if (next == 'n' || next == 't')
                next = next == 'n' ? '\n' : '\t';
            else if (next != '\\' && next != '"')
                append(text, '\\');
        }
        append(text, next);
    }
    return TOKEN_END;
}

static Token read_bare(FILE *file, int next, Text *text)
{
    for (; next != EOF && !isspace(next) && next != '"' && next != '{' && next != '}';
         next = getc(file))
        append(text, next);
    ungetc(next, file);
    return TOKEN_TEXT;
}

/* The first character after spaces and comments. */
static int skip_blanks(FILE *file)
{
    for (;;) {
        int next = getc(file);
        if (next == '/') {
            int second = getc(file);
            if (second != '/') {
                ungetc(second, file);
                return next;
            }
            while (next != EOF && next != '\n')
                next = getc(file);
        }
        if (!isspace(next))
            return next;
    }
}

static Token read_token(FILE *file, Text *text)
{
    text->length = 0;
    text->bytes[0] = '\0';
    int next = skip_blanks(file);
    if (next == EOF)
        return TOKEN_END;
    if (next == '{' || next == '}')
        return next == '{' ? TOKEN_OPEN : TOKEN_CLOSE;
    return next == '"' ? read_quoted(file, text) : read_bare(file, next, text);
}

void vdf_read(const char *path, VdfVisitor *visit, void *context)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return;
    Text block = {0};
    Text key = {0};
    Text text = {0};
    VdfPair pair = {.block = block.bytes, .key = key.bytes, .value = text.bytes};
    bool has_key = false;
    for (Token token = TOKEN_END; (token = read_token(file, &text)) != TOKEN_END;) {
        if (token == TOKEN_OPEN && pair.depth < INT_MAX) {
            memcpy(block.bytes, key.bytes, key.length + 1);
            pair.depth++;
        } else if (token == TOKEN_CLOSE && pair.depth > 0) {
            pair.depth--;
        } else if (token == TOKEN_TEXT && has_key) {
            visit(&pair, context);
        } else {
            key = text;
        }
        has_key = token == TOKEN_TEXT && !has_key;
    }
    fclose(file);
}
