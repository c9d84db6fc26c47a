/* changed-shaders LAYER FOLDER NAME...: prints the shaders that reach the mock driver changed. */
#include "tests/layer/mock/call.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    insist(argc > 2);
    shader_folder = argv[2];
    App app = app_start(argv[1], NULL);
    for (int i = 3; i < argc; i++) {
        Code code;
        code_load(&code, argv[i]);
        VkShaderModule module;
        insist(module_create(&app, argv[i], &module) == VK_SUCCESS);
        if (driver_object((uint64_t)module).stages[0].code != digest_of(code.words, code.size))
            puts(argv[i]);
        VK(&app, DestroyShaderModule)(app.device, module, NULL);
    }
    app_end(&app);
    return 0;
}
