/* Prints the findings of a checkup. */
#include "base/text.h"
#include "tools/common/json.h"
#include "tools/common/terminal.h"
#include "tools/doctor/checkup.h"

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
    printf("%s%-*s%s%-*s", terminal_colour(stdout, severities[finding->severity].colour), COLUMN,
           severities[finding->severity].name, terminal_colour(stdout, COLOUR_PLAIN), COLUMN,
           finding->check);
    text_write(stdout, finding->message);
    if (*finding->fix != '\0') {
        printf("\n%*s%-*s", COLUMN, "", COLUMN, "  fix");
        text_write(stdout, finding->fix);
    }
    putchar('\n');
}

bool checkup_print(const Checkup *checkup, bool json)
{
    size_t problems = 0;
    for (size_t i = 0; i < checkup->count; i++) {
        (json ? print_object : print_lines)(&checkup->findings[i]);
        problems += checkup->findings[i].severity == FINDING_PROBLEM;
    }
    if (!json && problems == 0)
        puts("\nNo problems.");
    else if (!json)
        printf("\n%zu problem%s.\n", problems, text_plural(problems));
    return problems == 0;
}
