/* spvcache-opt: the optimizer behind the command line of spirv-opt. It uses no daemon. */
#include "cli/dropin/opt/command_line.h"
#include "cli/dropin/opt/host.h"
#include "steps/kinds.h"
#include "steps/run.h"
#include "steps/switches.h"
#include "tools/common/alloc.h"
#include "tools/common/input.h"
#include "tools/common/text.h"

#include <stdlib.h>

static const char help[] =
    "Usage: spvcache-opt [OPTION]... [IN] -o OUT\n\n"
    "Optimize a shader, with the command line of spirv-opt. Passes run in the order given.\n"
    "Without IN, or with -, it reads standard input. A flag of spirv-opt that is not listed\n"
    "here is an error.\n\n"
    "Example: spvcache-opt -O shader.spv -o small.spv\n\n"
    "Options:\n"
    "  -o OUT                                write to OUT, which may be IN; - is standard output\n"
    "  -Oconfig=FILE                         take flags from FILE, in which # starts a comment\n"
    "      --target-env=ENV                  validate for vulkan1.N, opengl4.N or spv1.N\n"
    "      --max-id-bound=N                  at least 4194303, which no output passes\n"
    "  -h, --help                            show this text\n"
    "      --version                         show the version\n";

static void print_help(void)
{
    fputs(help, stdout);
    for (const Switch *row = step_switches; row->flag[0]; row++)
        printf("      %-32s  %s\n", row->flag, row->summary);
    puts("\nSteps:");
    for (const StepKind *kind = step_kinds; kind->flag; kind++) {
        char *usage = alloc_format("%s %s", kind->flag, kind->value_name ? kind->value_name : "");
        printf("  %-36s  %s\n", usage, kind->summary);
        free(usage);
    }
    puts("\nPasses:");
    const char *name = NULL;
    const char *summary = NULL;
    for (size_t i = 0; optimizer_pass_info(i, &name, &summary); i++)
        printf("  --%-34s  %s\n", name, summary);
}

static void print_warning(void *name, const char *text)
{
    text_complain("%s: warning: %s", (const char *)name, text);
}

static bool escape_all_but_layout(FILE *stream, const Character *c)
{
    return c->is_unprintable && !strchr("\n\t", *c->bytes) &&
           text_write_bytes(stream, "\\x%02x", c);
}

static void print_lines(void *name, const char *lines)
{
    (void)name;
    text_escape(stderr, lines, escape_all_but_layout);
}

static bool optimize_as_told(const CommandLine *line)
{
    const char *path = line->input ? line->input : "-";
    const char *name = flag_is(path, "-") ? "standard input" : path;
    Input input;
    char *problem = input_read(path, &input);
    Work work = {.steps = &line->steps,
                 .optimizer = alloc_checked(optimizer_create()),
                 .listener = {print_warning, print_lines, (void *)name},
                 .code = input.bytes,
                 .size = input.size};
    bool good = !problem && steps_run(&work)
                    ? host_save(line->output, work.code, work.size)
                    : text_complain("%s: %s", name, problem ? problem : work.message.text);
    optimizer_destroy(work.optimizer);
    free(work.code);
    free(problem);
    return good;
}

int main(int argc, char **argv)
{
    host_prepare();
    CommandLine line;
    bool done = command_line_read(&line, argc > 0 ? argv + 1 : argv);
    if (line.action == ACTION_HELP)
        print_help();
    else if (line.action == ACTION_VERSION)
        puts("spvcache-opt " SPVCACHE_VERSION);
    else
        done = done && optimize_as_told(&line);
    command_line_release(&line);
    return host_finish() && done ? EXIT_SUCCESS : EXIT_FAILURE;
}
