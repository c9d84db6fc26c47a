/* The part of --help that lists options, passes and finders. */
#include "cli/options/options.h"

#include "cli/options/table.h"
#include "tools/reduce/engine/engine.h"

#include <stdio.h>
#include <string.h>

static void print_list(const char *title, bool (*info)(size_t, const char **, const char **))
{
    enum { NAME_WIDTH = 32 };
    printf("\n%s:\n", title);
    const char *name = NULL;
    const char *summary = NULL;
    for (size_t i = 0; info(i, &name, &summary); i++) {
        bool fits = strlen(name) < NAME_WIDTH;
        if (!fits)
            printf("  %s\n", name);
        printf("  %-*s%s\n", NAME_WIDTH, fits ? name : "", summary);
    }
}

void options_print_help(unsigned groups)
{
    puts("Options:");
    for (const OldOption *option = option_table; option->name; option++) {
        if (!option_is_offered(option, groups))
            continue;
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value_name ? option->value_name : "");
        printf("%*s%s\n", (groups & (OPTIONS_REDUCE | OPTIONS_SETTINGS) ? 29 : 25) - width, "",
               option->help);
    }
    if (groups & OPTIONS_OPTIMIZER)
        print_list("Passes", optimizer_pass_info);
    if (groups & OPTIONS_REDUCE)
        print_list("Finders", reduce_finder_info);
}
