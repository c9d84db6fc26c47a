/* Reads a VDF file token by token. */
#include "tools/steam/vdf.h"

#include "base/text_file.h"
#include "tools/common/alloc.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILE_BYTES = 64 << 20 };

typedef enum Token { TOKEN_END, TOKEN_UNCLOSED, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_TEXT } Token;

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
    return TOKEN_UNCLOSED;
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
            while (next != EOF && next != '\n' && next != '\r')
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

/* NULL if the token may stand there. */
static const char *fault_of(Token token, bool has_key, int depth)
{
    if (token == TOKEN_UNCLOSED)
        return "a quote is not closed";
    if (token == TOKEN_OPEN && !has_key)
        return "a { has no key before it";
    if (token == TOKEN_TEXT && has_key && depth == 0)
        return "there is text outside the braces";
    if (token == TOKEN_CLOSE && depth == 0)
        return "a } closes nothing";
    if (token == TOKEN_END && depth > 0)
        return "it ends before its last }";
    return (token == TOKEN_CLOSE || token == TOKEN_END) && has_key ? "a key has no value" : NULL;
}

static const char *read_pairs(FILE *file, VdfVisitor *visit, void *context)
{
    Text block = {0};
    Text key = {0};
    Text text = {0};
    VdfPair pair = {.block = block.bytes, .key = key.bytes, .value = text.bytes};
    const char *fault = NULL;
    bool has_key = false;
    bool has_block = false;
    for (Token token = TOKEN_TEXT; token != TOKEN_END;) {
        token = read_token(file, &text);
        fault = fault ? fault : fault_of(token, has_key, pair.depth);
        if (token == TOKEN_OPEN && pair.depth < INT_MAX) {
            has_block = true;
            if (++pair.depth == 2)
                memcpy(block.bytes, key.bytes, key.length + 1);
        } else if (token == TOKEN_CLOSE && pair.depth > 0) {
            pair.depth--;
        } else if (token == TOKEN_TEXT && has_key) {
            visit(&pair, context);
        } else {
            key = text;
        }
        has_key = token == TOKEN_TEXT && !has_key;
    }
    return fault || has_block ? fault : "it is empty";
}

const char *vdf_read(const char *path, VdfVisitor *visit, void *context)
{
    const char *fault = NULL;
    char *text = text_file_read(path, MOST_FILE_BYTES, &fault);
    if (!text)
        return errno == ENOENT || errno == ENOTDIR ? NULL : fault;
    FILE *file = alloc_checked(fmemopen(text, strlen(text), "r"));
    fault = read_pairs(file, visit, context);
    fclose(file);
    free(text);
    return fault;
}
