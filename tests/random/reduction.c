/* Hands a failure to `spvcache reduce`, with this program as the test. */
#include "tests/random/trial.h"

#include "tests/support/spirv_tools.h"
#include "tools/reduce/engine/engine.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *quoted(const char *text)
{
    const char *word = "";
    for (; *text; text++)
        word = *text == '\'' ? test_format("%s'\\''", word) : test_format("%s%c", word, *text);
    return test_format("'%s'", word);
}

static const char *write_script(const char *folder)
{
    char self[PATH_MAX];
    ck_assert_ptr_nonnull(realpath("/proc/self/exe", self));
    const char *path = test_format("%s/shows-fault", folder);
    test_write_text(path, test_format("#!/bin/sh\n"
                                      "# Exits 0 if the module shows this seed's fault.\n"
                                      "folder=$(dirname \"$0\")\n"
                                      "exec %s \"$folder\" \"${1:-$folder/reduced.spv}\"\n",
                                      quoted(self)));
    ck_assert_int_eq(chmod(path, 0755), 0);
    return path;
}

/* An undef makes results meaningless. */
static const char *finders_for(FaultKind kind)
{
    const char *unfit = kind == WRONG_RESULT ? "operand-to-undef" : "";
    const char *list = NULL, *name, *summary;
    for (size_t i = 0; reduce_finder_info(i, &name, &summary); i++)
        if (strcmp(name, unfit) != 0)
            list = list ? test_format("%s,%s", list, name) : name;
    return list;
}

void reduction_run(const Soak *soak, const char *folder, Fault fault)
{
    if (!soak->quiet)
        fprintf(stderr, "seed %" PRIu64 ": reducing %s\n", fault.seed, fault.input);
    if (fault.kind == WRONG_RESULT)
        replay_find_pass(folder, &fault);
    test_write_file(test_format("%s/fault.bin", folder), &fault, sizeof fault);
    const char *script = write_script(folder), *reduced = test_format("%s/reduced.spv", folder);
    uint64_t steps = soak->reduction_steps ? soak->reduction_steps : INT_MAX;
    /* The output holds the best case so far, so an interrupt loses nothing. */
    TestRun run = test_run(
        TEST_ARGS("timeout", "--foreground", "--signal=INT", "--kill-after=10",
                  test_format("%" PRIu64, soak->reduction_seconds), test_built("spvcache"),
                  "reduce", test_format("%s/%s", folder, fault.input), "-o", reduced, "--finders",
                  finders_for(fault.kind), "--step-limit", test_format("%" PRIu64, steps), "-j",
                  test_format("%d", soak->workers), "--", script));
    bool made = test_file_exists(reduced);
    if (made)
        test_write_text(test_format("%sasm", reduced),
                        spirv_tools_disassemble(test_read_file(reduced)));
    if (soak->quiet)
        return;
    fprintf(stderr, "%s%s", run.out.data, run.err.data);
    if (made)
        fprintf(stderr, "seed %" PRIu64 ": the case is %sasm; %s shows the fault\n", fault.seed,
                reduced, script);
}
