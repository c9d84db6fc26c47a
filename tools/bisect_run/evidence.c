/* The layer's log names each result in the dump, and has the options of a variant. */
#include "tools/bisect_run/evidence.h"

#include "base/alloc.h"
#include "base/output.h"
#include "base/path.h"
#include "tools/common/input.h"

#include <stdlib.h>
#include <string.h>

/* The file has the same name in the dump. */
static bool copy_out(const Rounds *rounds, const char *folder, const char *path)
{
    char *source = path_join(rounds->dump, path_name(path));
    Input input = {0};
    char *error = input_read(source, &input);
    bool copied = error ? text_complain("the layer did not record %s: %s", path_name(path), error)
                        : output_save_under(folder, path, input.bytes, input.size);
    free(error);
    free(input.bytes);
    free(source);
    return copied;
}

/* The log spells bytes outside printable ASCII as \xNN. */
static void unescape(char *text)
{
    char *end = text;
    for (const char *c = text; *c != '\0'; c++) {
        if (c[0] == '\\' && c[1] == 'x' && strspn(c + 2, "0123456789abcdef") >= 2) {
            *end++ = (char)strtol((char[]){c[2], c[3], '\0'}, NULL, 16);
            c += 3;
        } else {
            *end++ = *c;
        }
    }
    *end = '\0';
}

/* The name of the entry point is the application's text; what follows it is the layer's. */
static char *options_in(char *line)
{
    char *entry = strstr(line, " --entry ");
    char *values = NULL;
    for (char *next = entry; next && (next = strstr(next + 1, " --freeze"));)
        values = next;
    if (!values)
        return alloc_format("--for-driver");
    *values++ = '\0';
    entry += strlen(" --entry");
    entry += *entry == ' ';
    unescape(entry);
    char *name = text_quote(entry);
    char *options = alloc_format("--for-driver --entry %s %s", name, values);
    free(name);
    return options;
}

static bool has_result(const Evidence *evidence, const char *path)
{
    for (size_t i = 0; i < evidence->count; i++)
        if (strcmp(evidence->results[i].path, path) == 0)
            return true;
    return false;
}

static bool save_options(const char *folder, const char *stem, const char *options)
{
    char *path = alloc_format("%s.options", stem);
    char *text = alloc_format("%s\n", options);
    bool saved = output_save_under(folder, path, text, strlen(text));
    free(text);
    free(path);
    return saved;
}

/* `stem` is its path less the suffix, and `line` is its line in the log. */
static bool save_result(Evidence *evidence, const Rounds *rounds, const char *folder,
                        const char *stem, char *line)
{
    char *path = alloc_format("%s.opt.spv", stem);
    if (has_result(evidence, path)) {
        free(path);
        return true;
    }
    char *options = options_in(line);
    evidence->results = alloc_room(evidence->results, evidence->count, sizeof(Exhibit));
    evidence->results[evidence->count++] = (Exhibit){path, options};
    return copy_out(rounds, folder, path) && save_options(folder, stem, options);
}

bool evidence_save(Evidence *evidence, const Rounds *rounds, const Shader *shader,
                   const char *folder)
{
    char *stem = path_join(folder, shader->hash);
    *evidence = (Evidence){.original = alloc_format("%s.spv", stem)};
    free(stem);
    bool saved = copy_out(rounds, folder, evidence->original);
    FILE *log = saved ? fopen(rounds->log, "re") : NULL;
    char *line = NULL;
    size_t room = 0;
    while (log && saved && getline(&line, &room, log) > 0) {
        char name[64];
        int end = 0;
        if (sscanf(line, "%*s %*s %63[0-9a-f.]: optimized%n", name, &end) != 1 || end == 0 ||
            strncmp(name, shader->hash, PROTOCOL_HASH_DIGITS) != 0)
            continue;
        line[strcspn(line, "\n")] = '\0';
        stem = path_join(folder, name);
        saved = save_result(evidence, rounds, folder, stem, line);
        free(stem);
    }
    free(line);
    if (log)
        fclose(log);
    return saved;
}

void evidence_release(Evidence *evidence)
{
    for (size_t i = 0; i < evidence->count; i++) {
        free(evidence->results[i].path);
        free(evidence->results[i].options);
    }
    free(evidence->results);
    free(evidence->original);
}
