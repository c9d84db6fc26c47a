/* changed-shaders LAYER FOLDER NAME...: prints the shaders that reach the mock driver changed. */
#include "tests/support/mock/call.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    require(argc > 2);
    shader_folder = argv[2];
    App app = app_start(argv[1], NULL);
    for (int i = 3; i < argc; i++) {
        Call *call = call_new(&app, COMPUTE, argv[i], 1);
        const Code *code = &call->sources[0].code;
        for (uint32_t stage = 0; stage < call->stage_count; stage++) {
            call_stage(call, stage)->stage = call_stage_of(argv[i]);
            call_stage(call, stage)->pSpecializationInfo = NULL;
        }
        if (call_make(&app, call).stages[0].code != digest_of(code->words, code->size))
            puts(argv[i]);
        call_free(call);
    }
    app_end(&app);
    return 0;
}
