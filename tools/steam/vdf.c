/* Reads a VDF file token by token. */
#include "tools/steam/vdf.h"

#include "base/text_file.h"
#include "tools/common/alloc.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\n\v\f\r"

enum { MOST_FILE_BYTES = 64 << 20 };

typedef enum Token { TOKEN_END, TOKEN_UNCLOSED, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_TEXT } Token;

typedef struct Reader {
    const char *next;
    char *out; /* for the text of the next token; that of the earlier ones stays */
} Reader;

static Token read_quoted(Reader *reader)
{
    const char *at = reader->next;
    for (; *at != '"' && *at != '\0'; at++) {
        bool is_escape = *at == '\\' && at[1] != '\0' && strchr("nt\\\"", at[1]);
        at += is_escape;
        if (is_escape && (*at == 'n' || *at == 't'))
            *reader->out++ = *at == 'n' ? '\n' : '\t';
        else
            *reader->out++ = *at;
    }
    reader->next = at + (*at == '"');
    return *at == '"' ? TOKEN_TEXT : TOKEN_UNCLOSED;
}

static Token read_token(Reader *reader)
{
    const char *at = reader->next + strspn(reader->next, SPACES);
    while (at[0] == '/' && at[1] == '/') {
        at += strcspn(at, "\r\n");
        at += strspn(at, SPACES);
    }
    if (*at == '\0')
        return TOKEN_END;
    size_t length = strcspn(at, SPACES "\"{}");
    reader->out = mempcpy(reader->out, at, length);
    reader->next = at + (length > 0 ? length : 1);
    if (*at == '{' || *at == '}')
        return *at == '{' ? TOKEN_OPEN : TOKEN_CLOSE;
    return *at == '"' ? read_quoted(reader) : TOKEN_TEXT;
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

static const char *read_pairs(Reader reader, VdfVisitor *visit, void *context)
{
    VdfPair pair = {.block = "", .key = ""};
    const char *fault = NULL;
    bool has_key = false;
    bool has_block = false;
    for (Token token = TOKEN_TEXT; token != TOKEN_END;) {
        pair.value = reader.out;
        token = read_token(&reader);
        *reader.out++ = '\0';
        fault = fault ? fault : fault_of(token, has_key, pair.depth);
        if (token == TOKEN_OPEN) {
            has_block = true;
            pair.block = ++pair.depth == 2 ? pair.key : pair.block;
        } else if (token == TOKEN_CLOSE && pair.depth > 0) {
            pair.depth--;
        } else if (token == TOKEN_TEXT && has_key) {
            visit(&pair, context);
        } else {
            pair.key = pair.value;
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
    char *tokens = alloc_array(strlen(text) + 1, 2); /* each byte, and a zero after it */
    fault = read_pairs((Reader){text, tokens}, visit, context);
    free(tokens);
    free(text);
    return fault;
}
