/* The `spvcache` program: finds the subcommand, reads its options and runs it. */
#include "cli/command.h"
#include "settings/spelling.h"
#include "tools/common/streams.h"
#include "tools/common/text.h"

#include <stdio.h>
#include <string.h>

static const Command *const commands[] = {
    &command_opt,    &command_get,     &command_warm,   &command_run,    &command_precompile,
    &command_last,   &command_explain, &command_verify, &command_bisect, &command_reduce,
    &command_deny,   &command_export,  &command_import, &command_list,   &command_stats,
    &command_config, &command_doctor,  &command_stop,   &command_clear,
};

enum { COMMAND_COUNT = sizeof commands / sizeof commands[0] };

static const Command *find_command(const char *name)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

static void print_overview(FILE *stream)
{
    fputs("Usage: spvcache COMMAND [OPTION]...\n\n"
          "Optimize SPIR-V shaders and cache the results.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(stream, "  %-12s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\n'spvcache COMMAND --help' describes a command; 'spvcache --version' gives the "
          "version.\n",
          stream);
}

static ExitStatus refuse_command(const char *name)
{
    Spelling spelling = {.word = name};
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        spelling_consider(&spelling, commands[i]->name);
    spelling_consider(&spelling, "--help");
    spelling_consider(&spelling, "--version");
    if (spelling.nearest)
        text_complain("unknown command '%s'; did you mean '%s'?", name, spelling.nearest);
    else
        text_complain("unknown command '%s'; 'spvcache --help' lists the commands", name);
    return EXIT_USAGE;
}

static ExitStatus dispatch(char **arguments)
{
    const char *name = arguments[0];
    if (!name) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(name, "--version") == 0)
        return command_print_version();

    bool wants_help = !strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help");
    if (wants_help && !arguments[1]) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    if (wants_help)
        name = arguments[1];

    const Command *command = find_command(name);
    if (!command)
        return refuse_command(name);
    return wants_help ? command_print_help(command) : command_execute(command, arguments + 1);
}

int main(int argc, char **argv)
{
    streams_prepare();
    ExitStatus status = dispatch(argc > 0 ? argv + 1 : argv);
    return streams_finish() ? (int)status : EXIT_FAILED;
}
