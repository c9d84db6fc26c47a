#include "cli/command.h"

#include "tools/common/text.h"

#include <stdlib.h>

static bool wants_help;
static bool wants_version;
static OptimizerSettings optimizer;

static const Option no_options[] = {{0}};

static const Option optimizer_options[] = {
    {"passes", "A,B", "run only these passes, in this order", .list = &optimizer.passes},
    {"skip", "A,B", "leave out these passes", .list = &optimizer.skip},
    {"spec", "ID=VALUE", "freeze the constant with this id or name; repeatable",
     .spec = &optimizer.spec},
    {"freeze", NULL, "freeze the other specialization constants at their defaults",
     .flag = &optimizer.freeze},
    {"entry", "NAME", "keep only this entry point", .text = &optimizer.entry},
    {"for-driver", NULL, "run the passes that save a driver work, as the layer does",
     .flag = &optimizer.for_driver},
    {"for-size", NULL, "run the passes that give the fewest bytes, as -Os does",
     .flag = &optimizer.for_size},
    {"strip-debug", NULL, "remove names, source text and lines", .flag = &optimizer.strip_debug},
    {"keep-debug", NULL, "leave a module with NonSemantic debug information unchanged",
     .flag = &optimizer.keep_debug},
    {0},
};

static const Option common_options[] = {
    {"help", NULL, "show this text", 'h', .flag = &wants_help},
    {"version", NULL, "show the version", .flag = &wants_version},
    {0},
};

typedef struct Tables {
    const Option *list[4];
} Tables;

static Tables tables_of(const Command *command)
{
    return (Tables){{command->options ? command->options : no_options,
                     command->optimizer ? optimizer_options : no_options, common_options, NULL}};
}

ExitStatus command_print_help(const Command *command)
{
    printf("Usage: spvcache %s%s%s\n", command->name, *command->usage[0] ? " " : "",
           command->usage[0]);
    if (command->usage[1])
        printf("       spvcache %s %s\n", command->name, command->usage[1]);
    printf("\n%s\n", command->description);
    options_print(tables_of(command).list);
    if (command->optimizer)
        options_print_list("Passes", optimizer_pass_info);
    if (command->print_more_help)
        command->print_more_help();
    return EXIT_DONE;
}

ExitStatus command_print_version(void)
{
    puts("spvcache " SPVCACHE_VERSION);
    return EXIT_DONE;
}

/* Only the first fault is named. */
static bool check_usage(const Command *command, const Arguments *arguments)
{
    if (command->operands == OPERANDS_NONE && arguments->count > 0)
        return text_complain("this command takes no argument: '%s'", arguments->words[0]);
    if (command->check && !command->check(arguments))
        return false;
    OptimizeOptions wanted = optimizer_settings_apply(&optimizer, &(SpecValues){0});
    char error[OPTIMIZE_REASON_SIZE];
    return !command->optimizer || optimize_options_valid(&wanted, error) ||
           text_complain("%s", error);
}

ExitStatus command_execute(const Command *command, char **argv)
{
    Arguments arguments;
    bool is_read = options_read(tables_of(command).list, command->operands, argv, &arguments);
    if (command->optimizer)
        *command->optimizer = optimizer;
    ExitStatus status = EXIT_USAGE;
    if (is_read && wants_help)
        status = command_print_help(command);
    else if (is_read && wants_version)
        status = command_print_version();
    else if (is_read && check_usage(command, &arguments))
        status = command->main(&arguments);
    else
        fprintf(stderr, "Try 'spvcache %s --help'.\n", command->name);
    free(arguments.words);
    return status;
}
