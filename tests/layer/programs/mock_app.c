/* mock-app LAYER SHADERS VALUE: takes every route of pipelines, and prints the digest of each
 * stage's code. */
#include "tests/support/mock/call.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    require(argc == 4);
    shader_folder = argv[2];
    App app = app_start(argv[1], NULL);
    for (Route route = 0; route < PIPELINE_ROUTES; route++) {
        Call *call = call_new(&app, route, NULL, (uint32_t)strtoul(argv[3], NULL, 10));
        Outcome outcome = call_make(&app, call);
        require(outcome.result == VK_SUCCESS);
        for (uint32_t i = 0; i < call->stage_count; i++)
            printf("%s %" PRIu32 " %" PRIx64 "\n", call->sources[i].shader, outcome.stages[i].value,
                   outcome.stages[i].code);
        call_free(call);
    }
    app_end(&app);
    require(driver.live == 0);
    return 0;
}
