/* Splits text and matches patterns against it. */
#include "tests/support/pass_case/lines.h"

#include <regex.h>
#include <string.h>

#define ID_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum { MAX_GROUPS = 32, MAX_BINDINGS = 32, WRAPPER_GROUPS = 2 };

Lines lines_split(const char *text)
{
    Lines lines = {.items = test_alloc((strlen(text) / 2 + 1) * sizeof(char *))};
    char *rest = test_format("%s", text);
    for (char *line = strsep(&rest, "\n"); line; line = strsep(&rest, "\n")) {
        line += strspn(line, " \t");
        if (*line)
            lines.items[lines.count++] = line;
    }
    return lines;
}

const char *lines_join(Lines lines)
{
    size_t size = 1;
    for (size_t i = 0; i < lines.count; i++)
        size += strlen(lines.items[i]) + 1;
    char *text = test_alloc(size);
    char *end = text;
    for (size_t i = 0; i < lines.count; i++)
        end = stpcpy(stpcpy(end, lines.items[i]), "\n");
    return text;
}

static void compile(regex_t *regex, const char *pattern)
{
    if (regcomp(regex, test_format("(^| )(%s)( |$)", pattern), REG_EXTENDED) != 0)
        ck_abort_msg("bad pattern: %s", pattern);
}

size_t lines_count(Lines lines, const char *pattern)
{
    regex_t regex;
    size_t count = 0;
    compile(&regex, pattern);
    for (size_t i = 0; i < lines.count; i++)
        count += regexec(&regex, lines.items[i], 0, NULL, 0) == 0;
    regfree(&regex);
    return count;
}

void lines_move_matching(Lines *from, Lines *to, const char *pattern)
{
    regex_t regex;
    size_t left = 0;
    compile(&regex, pattern);
    for (size_t i = 0; i < from->count; i++) {
        if (regexec(&regex, from->items[i], 0, NULL, 0) == 0)
            to->items[to->count++] = from->items[i];
        else
            from->items[left++] = from->items[i];
    }
    from->count = left;
    regfree(&regex);
}

bool line_matches(const char *line, const char *pattern)
{
    return lines_count((Lines){&line, 1}, pattern) == 1;
}

typedef struct Bindings {
    const char *names[MAX_BINDINGS];
    const char *ids[MAX_BINDINGS]; /* NULL until the pattern that introduces the name matches */
    size_t groups[MAX_BINDINGS];
    size_t count;
} Bindings;

/* The expression for a name: its id, a reference to its group, or a new group. */
static const char *expand_name(Bindings *bindings, const char *name, size_t *groups)
{
    for (size_t i = 0; i < bindings->count; i++)
        if (strcmp(bindings->names[i], name) == 0)
            return bindings->ids[i] ? bindings->ids[i] : test_format("\\%zu", bindings->groups[i]);
    if (bindings->count == MAX_BINDINGS || ++*groups >= MAX_GROUPS)
        ck_abort_msg("too many names at $%s", name);
    bindings->names[bindings->count] = name;
    bindings->groups[bindings->count++] = *groups;
    return "(%[[:alnum:]_]+)";
}

static const char *expand(const char *pattern, Bindings *bindings)
{
    const char *expanded = "";
    size_t groups = WRAPPER_GROUPS;
    for (const char *at = pattern; *at; at++) {
        int length = *at == '$' ? (int)strspn(at + 1, ID_CHARACTERS) : 0;
        groups += *at == '(';
        const char *piece =
            length ? expand_name(bindings, test_format("%.*s", length, at + 1), &groups)
                   : test_format("%c", *at);
        expanded = test_format("%s%s", expanded, piece);
        at += length;
    }
    return expanded;
}

/* Tries each line for the first pattern, since a later one may need other ids. */
static size_t match_from(Lines lines, Lines patterns, Bindings bindings)
{
    if (patterns.count == 0)
        return 0;
    size_t known = bindings.count;
    size_t best = 0;
    regex_t regex;
    compile(&regex, expand(patterns.items[0], &bindings));
    for (size_t i = 0; i < lines.count && best < patterns.count; i++) {
        regmatch_t groups[MAX_GROUPS];
        if (regexec(&regex, lines.items[i], MAX_GROUPS, groups, 0) != 0)
            continue;
        for (size_t name = known; name < bindings.count; name++) {
            regmatch_t id = groups[bindings.groups[name]];
            bindings.ids[name] =
                test_format("%.*s", id.rm_eo - id.rm_so, lines.items[i] + id.rm_so);
        }
        size_t matched = 1 + match_from((Lines){lines.items + i + 1, lines.count - i - 1},
                                        (Lines){patterns.items + 1, patterns.count - 1}, bindings);
        best = matched > best ? matched : best;
    }
    regfree(&regex);
    return best;
}

size_t lines_match_in_order(Lines lines, Lines patterns)
{
    return match_from(lines, patterns, (Bindings){0});
}

static size_t find_or_add(Lines *seen, const char *id)
{
    for (size_t i = 0; i < seen->count; i++)
        if (strcmp(seen->items[i], id) == 0)
            return i;
    seen->items[seen->count] = id;
    return seen->count++;
}

const char *lines_renumbered(Lines lines)
{
    const char *text = lines_join(lines);
    Lines seen = {.items = test_alloc(strlen(text) * sizeof(char *))};
    Lines words = {.items = test_alloc(strlen(text) * sizeof(char *))};
    char *rest = test_format("%s", text);
    for (char *word = strsep(&rest, " \n"); word; word = strsep(&rest, " \n"))
        words.items[words.count++] =
            *word == '%' ? test_format("%%%zu", find_or_add(&seen, word)) : word;
    return lines_join(words);
}
