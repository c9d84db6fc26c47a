/* spvcache-opt: the optimizer behind the command line of spirv-opt. It uses no daemon. */
#include "cli/dropin/opt/steps.h"
#include "tools/common/output.h"
#include "tools/common/path.h"
#include "tools/common/streams.h"
#include "tools/common/text.h"

#include <malloc.h>
#include <stdlib.h>

static const char help[] =
    "Usage: spvcache-opt [OPTION]... [IN] -o OUT\n\n"
    "Optimize a shader, with the command line of spirv-opt. Passes run in the order given.\n"
    "Without IN, or with -, it reads standard input. A flag of spirv-opt that is not listed\n"
    "here is an error.\n\n"
    "Example: spvcache-opt -O shader.spv -o small.spv\n\n"
    "Options:\n"
    "  -o OUT                                write to OUT, which may be IN; - is standard output\n"
    "  -O                                    run the default pipeline\n"
    "  -Os                                   the same as -O\n"
    "  -Oconfig=FILE                         take flags from FILE, in which # starts a comment\n"
    "      --target-env=ENV                  refuse SPIR-V too new for vulkan1.N or spv1.N\n"
    "      --set-spec-const-default-value PAIRS  set defaults, given as \"ID:VALUE ID:VALUE\"\n"
    "      --freeze-spec-const               make specialization constants plain constants\n"
    "      --strip-nonsemantic               remove reflection data and NonSemantic instructions\n"
    "      --strip-reflect                   the same as --strip-nonsemantic\n"
    "      --flatten-decorations             turn decoration groups into plain decorations\n"
    "      --eliminate-local-multi-store     the same as --ssa-rewrite\n"
    "      --eliminate-local-single-store    the same as --ssa-rewrite\n"
    "      --skip-validation                 check only the structure of the input\n"
    "      --validate-after-all              check the module after each pass\n"
    "      --max-id-bound=N                  at least 4194303, which no output passes\n"
    "      --preserve-bindings               always so\n"
    "      --preserve-interface              always so\n"
    "      --preserve-spec-constants         always so\n"
    "      --relax-block-layout              always so; layouts are not checked or changed\n"
    "      --scalar-block-layout             always so\n"
    "      --skip-block-layout               always so\n"
    "      --workgroup-scalar-block-layout   always so\n"
    "  -h, --help                            show this text\n"
    "      --version                         show the version\n\n"
    "Passes:\n";

static void print_help(void)
{
    fputs(help, stdout);
    const char *name = NULL;
    const char *summary = NULL;
    for (size_t i = 0; optimizer_pass_info(i, &name, &summary); i++)
        printf("  --%-32s%s\n", name, summary);
}

static bool optimize_as_told(const CommandLine *line)
{
    const char *path = line->input ? line->input : "-";
    const char *name = path_is_standard_stream(path) ? "standard input" : path;
    Input module;
    char *problem = input_read(path, &module);
    bool good = problem ? text_complain("%s: %s", name, problem) : steps_run(line, &module, name);
    good = good && output_save(line->output, module.bytes, module.size);
    free(problem);
    free(module.bytes);
    return good;
}

/* Mapping and unmapping each of the optimizer's tables is a noticeable part of so short a life. */
static void keep_memory_in_one_heap(void)
{
#ifdef M_TOP_PAD
    enum { HEAP_BYTES = 32 << 20 };
    mallopt(M_MMAP_THRESHOLD, HEAP_BYTES);
    mallopt(M_TOP_PAD, HEAP_BYTES);
#endif
}

int main(int argc, char **argv)
{
    keep_memory_in_one_heap();
    streams_prepare();
    CommandLine line;
    bool done = command_line_read(&line, argc > 0 ? argv + 1 : argv);
    if (line.action == ACTION_HELP)
        print_help();
    else if (line.action == ACTION_VERSION)
        puts("spvcache-opt " SPVCACHE_VERSION);
    else
        done = done && optimize_as_told(&line);
    command_line_release(&line);
    return streams_finish() && done ? EXIT_SUCCESS : EXIT_FAILURE;
}
