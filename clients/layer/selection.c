/* Reads the list once, and looks shaders up in it. */
#include "clients/layer/selection.h"

#include "clients/layer/files.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLANKS " \t"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { DIGITS = sizeof((CodeHash){0}.text) - 1 };

static int compare(const void *first, const void *second)
{
    const CodeHash *a = first;
    const CodeHash *b = second;
    return strcmp(a->text, b->text);
}

static bool ends_line(const char *text)
{
    char next = text[strspn(text, BLANKS)];
    return next == '\0' || next == '#';
}

/* What follows a hash is ignored, so the names in a dump and the output of xxh128sum serve. */
static void read_line(Selection *selection, const char *line, size_t capacity, const Trace *trace)
{
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line += strlen(BYTE_ORDER_MARK);
    line += strspn(line, BLANKS);
    if (*line == '*' && ends_line(line + 1)) {
        selection->has_all = true;
    } else if (selection->count < capacity && strspn(line, "0123456789abcdefABCDEF") == DIGITS) {
        char *text = selection->hashes[selection->count++].text;
        for (size_t i = 0; i < DIGITS; i++)
            text[i] = (char)tolower((unsigned char)line[i]);
    } else if (!ends_line(line)) {
        trace_log(trace, "SPVCACHE_ONLY: skipped '%.80s', which starts with no hash of %d digits",
                  line, DIGITS);
    }
}

static void read_hashes(Selection *selection, FILE *stream, size_t capacity, const Trace *trace)
{
    selection->hashes = calloc(capacity + 1, sizeof *selection->hashes);
    if (!selection->hashes)
        return;
    char *text = NULL;
    size_t room = 0;
    while (getline(&text, &room, stream) >= 0)
        for (char *rest = text; rest;)
            read_line(selection, strsep(&rest, "\r\n"), capacity, trace);
    free(text);
    qsort(selection->hashes, selection->count, sizeof *selection->hashes, compare);
}

void selection_open(Selection *selection, const Trace *trace)
{
    const char *path = secure_getenv("SPVCACHE_ONLY");
    bool is_chosen = path && *path != '\0';
    *selection = (Selection){.is_chosen = is_chosen, .has_all = !is_chosen};
    if (!is_chosen)
        return;
    /* Neither a pipe nor a device may hold up the host. */
    int fd = files_open(path, O_RDONLY, 0);
    struct stat status;
    bool is_file = fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    FILE *stream = is_file ? fdopen(fd, "r") : NULL;
    if (stream) {
        read_hashes(selection, stream, (size_t)(status.st_size / DIGITS), trace);
        fclose(stream);
        if (!selection->has_all)
            trace_log(trace, "only the %zu shaders in %s are optimized", selection->count, path);
        return;
    }
    trace_log(trace, "%s is no readable file, so no shader is optimized", path);
    if (fd >= 0)
        close(fd);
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
    return bsearch(&hash, selection->hashes, selection->count, sizeof hash, compare) != NULL;
}
