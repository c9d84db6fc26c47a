#include "tools/bisect_run/bisect_run.h"

#include "tools/bisect_run/report.h"
#include "tools/common/output.h"
#include "tools/common/text.h"
#include "tools/run/environment.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Checked before the first round, since a search may take a player an evening. */
static bool can_begin(const char *folder)
{
    if (environment_disables_layer())
        return text_complain("the layer is off, because SPVCACHE_DISABLE is set");
    int error = output_make_folder(folder);
    if (error == 0 && access(folder, W_OK | X_OK) != 0)
        error = errno;
    return error == 0 || text_complain("cannot write to %s: %s", folder, strerror(error));
}

bool bisect_run(const BisectRunSettings *settings)
{
    Rounds rounds = {.program = {.refusal = "cannot run", .arguments = settings->program},
                     .timeout_ms = settings->timeout_ms,
                     .asks = settings->asks};
    if (!can_begin(settings->out_dir) || !rounds_begin(&rounds)) {
        rounds_end(&rounds);
        return false;
    }
    Shaders guilty = {0};
    SearchResult result = search_run(&rounds, &guilty);
    bool done = result == SEARCH_FOUND &&
                report_guilty_shaders(&rounds, &guilty, settings->out_dir, settings->json);
    report_search_result(&rounds, result, settings->json);
    free(guilty.items);
    rounds_end(&rounds);
    return done;
}
