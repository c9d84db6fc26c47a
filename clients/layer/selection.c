/* Reads the list once, and looks shaders up in it. */
#include "clients/layer/selection.h"

#include "base/hash.h"
#include "base/text_file.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

enum { MAX_FILE_SIZE = 64 << 20 };

static int compare(const void *first, const void *second)
{
    return memcmp(first, second, PROTOCOL_HASH_SIZE);
}

static bool ends_line(const char *text)
{
    char next = text[strspn(text, BLANKS)];
    return next == '\0' || next == '#';
}

/* What follows a hash is ignored, so the names in a dump and the output of xxh128sum serve. */
static void read_line(Selection *selection, char *line, const Trace *trace)
{
    line += strspn(line, BLANKS);
    if (*line == '*' && ends_line(line + 1)) {
        selection->has_all = true;
    } else if (strspn(line, "0123456789abcdefABCDEF") == PROTOCOL_HASH_DIGITS) {
        line[PROTOCOL_HASH_DIGITS] = '\0';
        protocol_read_hash(line, &selection->hashes[selection->count++]);
    } else if (!ends_line(line)) {
        trace_log(trace, "SPVCACHE_ONLY: skipped '%.80s', which starts with no hash of %d digits",
                  line, PROTOCOL_HASH_DIGITS);
    }
}

static void read_hashes(Selection *selection, char *text, const Trace *trace)
{
    selection->hashes = calloc(strlen(text) / PROTOCOL_HASH_DIGITS + 1, sizeof(ProtocolHash));
    if (!selection->hashes)
        return;
    while (text)
        read_line(selection, strsep(&text, "\r\n"), trace);
    qsort(selection->hashes, selection->count, sizeof(ProtocolHash), compare);
}

void selection_open(Selection *selection, const Trace *trace)
{
    const char *path = secure_getenv("SPVCACHE_ONLY");
    bool is_chosen = path && *path != '\0';
    *selection = (Selection){.is_chosen = is_chosen, .has_all = !is_chosen};
    if (!is_chosen)
        return;
    const char *fault = NULL;
    char *text = text_file_read(path, MAX_FILE_SIZE, &fault);
    if (!text) {
        trace_log(trace, "cannot read %s, so no shader is optimized: %s", path, fault);
        return;
    }
    read_hashes(selection, text, trace);
    free(text);
    if (!selection->has_all)
        trace_log(trace, "only the %zu shaders in %s are optimized", selection->count, path);
}

void selection_close(Selection *selection)
{
    free(selection->hashes);
}

bool selection_has(const Selection *selection, const void *code, size_t size)
{
    if (selection->has_all)
        return true;
    if (!code || selection->count == 0)
        return false;
    CodeHash hash = hash_code(code, size);
    return bsearch(hash.bytes, selection->hashes, selection->count, sizeof(ProtocolHash), compare);
}
