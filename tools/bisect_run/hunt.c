/* Checks what it can before the first round, since a search may take a player an evening. */
#include "tools/bisect_run/hunt.h"

#include "base/output.h"
#include "tools/bisect_run/findings.h"
#include "tools/common/variables.h"
#include "tools/run/layered.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool can_begin(const char *folder)
{
    if (layered_is_disabled())
        return text_complain("the layer is off, because SPVCACHE_DISABLE is set");
    int error = output_make_folder(folder);
    if (error == 0 && access(folder, W_OK | X_OK) != 0)
        error = errno;
    return error == 0 || text_complain("cannot write to %s: %s", folder, strerror(error));
}

ExitStatus hunt_run(const Options *options)
{
    char *const *program = variables_assign(options->program);
    if (!*program) {
        text_complain("no program is given: spvcache bisect --run -- PROGRAM [ARGUMENT]...");
        return EXIT_USAGE;
    }
    const char *folder = options->out_dir ? options->out_dir : ".";
    Rounds rounds;
    if (!can_begin(folder) || !rounds_begin(&rounds, program, options))
        return EXIT_FAILED;

    Shaders guilty = {0};
    SearchResult result = search_run(&rounds, &guilty);
    bool done =
        result == SEARCH_FOUND && findings_report_guilty(&rounds, &guilty, folder, options->json);
    findings_report_result(&rounds, result, options->json);
    free(guilty.items);
    rounds_end(&rounds);
    return done ? EXIT_DONE : EXIT_FAILED;
}
