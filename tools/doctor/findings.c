/* Collects and prints findings. Their strings are freed together, which keeps the checks short. */
#include "tools/doctor/findings.h"

#include "tools/common/alloc.h"
#include "tools/common/json.h"
#include "tools/common/path.h"
#include "tools/common/terminal.h"
#include "tools/common/text.h"

#include <stdlib.h>
#include <string.h>

char *findings_keep(Findings *findings, char *text)
{
    findings->kept = alloc_room(findings->kept, findings->kept_count, sizeof *findings->kept);
    findings->kept[findings->kept_count++] = text;
    return text;
}

char *findings_format(Findings *findings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = findings_keep(findings, alloc_vformat(format, arguments));
    va_end(arguments);
    return text;
}

const char *findings_quote(Findings *findings, const char *word)
{
    return findings_keep(findings, text_quote(word));
}

void findings_add(Findings *findings, Severity severity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = findings_keep(findings, alloc_vformat(format, arguments));
    va_end(arguments);
    findings->items = alloc_room(findings->items, findings->count, sizeof(Finding));
    findings->items[findings->count++] = (Finding){findings->check, severity, message, ""};
}

void findings_fix(Findings *findings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *fix = findings_keep(findings, alloc_vformat(format, arguments));
    va_end(arguments);
    findings->items[findings->count - 1].fix = fix;
}

const char *findings_nearest(Findings *findings, const char *path)
{
    struct stat status;
    while (lstat(path, &status) != 0 && strcmp(path, "/") != 0)
        path = findings_keep(findings, path_parent(path));
    return path;
}

void findings_release(Findings *findings)
{
    for (size_t i = 0; i < findings->kept_count; i++)
        free(findings->kept[i]);
    free(findings->kept);
    free(findings->items);
}

static const struct {
    const char *name;
    Colour colour;
} severities[] = {
    [FINDING_OK] = {"ok", COLOUR_GREEN},
    [FINDING_NOTE] = {"note", COLOUR_YELLOW},
    [FINDING_PROBLEM] = {"problem", COLOUR_RED},
};

static void print_object(const Finding *finding)
{
    JsonLine line = json_begin(stdout);
    json_string(&line, "check", finding->check);
    json_string(&line, "status", severities[finding->severity].name);
    json_string(&line, "message", finding->message);
    json_string(&line, "fix", finding->fix);
    json_end(&line);
}

static void print_lines(const Finding *finding)
{
    enum { COLUMN = 9 };
    printf("%s%-*s%s", terminal_colour(stdout, severities[finding->severity].colour), COLUMN,
           severities[finding->severity].name, terminal_colour(stdout, COLOUR_PLAIN));
    text_line("%-*s%s", COLUMN, finding->check, finding->message);
    if (*finding->fix != '\0')
        text_line("%*s%-*s%s", COLUMN, "", COLUMN, "  fix", finding->fix);
}

bool findings_print(const Findings *findings, bool json)
{
    size_t problems = 0;
    for (size_t i = 0; i < findings->count; i++) {
        (json ? print_object : print_lines)(&findings->items[i]);
        problems += findings->items[i].severity == FINDING_PROBLEM;
    }
    if (!json && problems == 0)
        puts("\nNo problems.");
    else if (!json)
        printf("\n%zu problem%s.\n", problems, text_plural(problems));
    return problems == 0;
}
