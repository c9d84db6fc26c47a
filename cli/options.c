/*
 * This is not getopt_long, because that accepts abbreviations, and each new option would then break
 * somebody's script.
 */
#include "cli/options.h"

#include "settings/settings.h"
#include "settings/spelling.h"
#include "settings/units.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"
#include "tools/common/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_JOBS = 256, MAX_TIMEOUT_MS = 24 * 60 * 60 * 1000 };

bool options_append(char **list, const char *value)
{
    char *before = *list;
    if (*value != '\0') {
        *list = before ? alloc_format("%s,%s", before, value) : alloc_format("%s", value);
        free(before);
    }
    return true;
}

bool options_check_time(const Option *option, const char *value)
{
    return !units_time_is_ambiguous(value) ||
           text_complain("--%s '%s' " UNITS_AMBIGUOUS, option->name, value);
}

bool options_check_inputs(const Arguments *arguments)
{
    if (arguments->count == 0)
        return text_complain("no input is given");
    size_t standard_inputs = 0;
    for (size_t i = 0; i < arguments->count; i++)
        standard_inputs += path_is_standard_stream(arguments->words[i]);
    return standard_inputs <= 1 || text_complain("'-' can be read only once");
}

static bool read_text(const Option *option, const char *value)
{
    if (*option->text)
        return text_complain("--%s is given twice", option->name);
    *option->text = value;
    return *value != '\0' || text_complain("--%s needs a name, not an empty string", option->name);
}

static bool read_jobs(const Option *option, const char *value)
{
    char *end = NULL;
    long jobs = strtol(value, &end, 10);
    if (*end != '\0' || jobs < 1)
        return text_complain("-j needs a whole number of 1 or more, not '%s'", value);
    *option->jobs = jobs > MAX_JOBS ? MAX_JOBS : (unsigned)jobs;
    return true;
}

static bool read_timeout(const Option *option, const char *value)
{
    uint64_t ms = 0;
    if (!units_parse_time(value, UNITS_SECONDS, &ms) || ms < 1 || ms > MAX_TIMEOUT_MS)
        return text_complain("--%s needs a time from 1ms to 24h, such as 30s, not '%s'",
                             option->name, value);
    *option->timeout_ms = (unsigned)ms;
    return options_check_time(option, value);
}

static bool read_value(const Option *option, const char *value)
{
    if (option->text)
        return read_text(option, value);
    if (option->list)
        return options_append(option->list, value);
    if (option->spec)
        return spec_add_settings(option->spec, value);
    if (option->jobs)
        return read_jobs(option, value);
    if (option->timeout_ms)
        return read_timeout(option, value);
    return option->read(option, value);
}

/* Matches -x, -xVALUE, --name and --name=VALUE, and points `value` at an attached value. */
static bool matches(const Option *option, const char *word, const char **value)
{
    if (word[1] != '-') {
        *value = word[2] != '\0' ? word + 2 : NULL;
        return word[1] == option->letter;
    }
    const char *name = word + 2;
    size_t length = strcspn(name, "=");
    *value = name[length] == '=' ? name + length + 1 : NULL;
    return strlen(option->name) == length && memcmp(option->name, name, length) == 0;
}

/* Complains and returns NULL if no table has it. */
static const Option *find_option(const Option *const *tables, const char *word, const char **value)
{
    for (const Option *const *table = tables; *table; table++)
        for (const Option *option = *table; option->name; option++)
            if (matches(option, word, value))
                return option;

    char *name = alloc_text(word, strcspn(word, "="));
    Spelling spelling = {.word = name};
    for (const Option *const *table = tables; *table; table++)
        for (const Option *option = *table; option->name; option++)
            spelling_consider(&spelling, option->name);
    free(name);
    if (spelling.nearest)
        text_complain("unknown option '%s'; did you mean '--%s'?", word, spelling.nearest);
    else
        text_complain("unknown option '%s'", word);
    return NULL;
}

/* Takes the option at `*cursor`, and steps the cursor onto its value if that stands apart. */
static bool read_option(const Option *const *tables, char ***cursor)
{
    const char *word = **cursor;
    const char *value = NULL;
    const Option *option = find_option(tables, word, &value);
    if (!option)
        return false;
    if (option->flag) {
        *option->flag = true;
        return !value || text_complain("--%s takes no value: '%s'", option->name, word);
    }
    const char *next = (*cursor)[1];
    if (!value && (!next || next[0] == '-'))
        value = option->usual_value;
    if (!value)
        value = *++*cursor;
    return value ? read_value(option, value)
                 : text_complain("%s needs a value: %s", word, option->value_name);
}

bool options_read(const Option *const *tables, Operands operands, char **argv, Arguments *arguments)
{
    size_t count = 0;
    while (argv[count])
        count++;
    *arguments = (Arguments){alloc_array(count, sizeof *arguments->words), .program = argv + count};

    bool takes_program = operands == OPERANDS_PROGRAM || operands == OPERANDS_TEST;
    bool options_ended = false;
    for (char **cursor = argv; *cursor; cursor++) {
        const char *word = *cursor;
        bool is_operand = options_ended || word[0] != '-' || word[1] == '\0';
        options_ended |= strcmp(word, "--") == 0;
        if ((options_ended && takes_program) || (is_operand && operands == OPERANDS_PROGRAM)) {
            arguments->program = cursor + options_ended;
            break;
        }
        if (is_operand)
            arguments->words[arguments->count++] = word;
        else if (!options_ended && !read_option(tables, &cursor))
            return false;
    }
    return true;
}

static int term_width(const Option *option)
{
    return (int)(strlen(option->name) + (option->value_name ? strlen(option->value_name) : 0));
}

void options_print(const Option *const *tables)
{
    int width = 0;
    for (const Option *const *table = tables; *table; table++)
        for (const Option *option = *table; option->name; option++)
            width = term_width(option) > width ? term_width(option) : width;
    puts("Options:");
    for (const Option *const *table = tables; *table; table++) {
        for (const Option *option = *table; option->name; option++) {
            printf(option->letter ? "  -%c, " : "      ", option->letter);
            printf("--%s %s%*s  %s\n", option->name, option->value_name ? option->value_name : "",
                   width - term_width(option), "", option->help);
        }
    }
}

void options_print_list(const char *title, bool (*row)(size_t, const char **, const char **))
{
    enum { NAME_WIDTH = 32 };
    printf("\n%s:\n", title);
    const char *name = NULL;
    const char *summary = NULL;
    for (size_t i = 0; row(i, &name, &summary); i++) {
        /* The manual tells a name from its summary by two spaces. */
        bool fits = strlen(name) + 2 <= NAME_WIDTH;
        if (!fits)
            printf("  %s\n", name);
        printf("  %-*s%s\n", NAME_WIDTH, fits ? name : "", summary);
    }
}

bool options_check_steam_ids(const Arguments *arguments)
{
    for (size_t i = 0; i < arguments->count; i++)
        if (settings_parse_steam_id(arguments->words[i]) == 0)
            return text_complain("--steam takes the numbers of applications, not '%s'",
                                 arguments->words[i]);
    return true;
}
