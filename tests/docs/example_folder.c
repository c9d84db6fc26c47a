/* What a reader of the manual is taken to have: shaders, an archive, a game, Steam and a screen. */
#include "tests/docs/docs.h"
#include "tests/support/foz_writer.h"

#include <stdlib.h>
#include <unistd.h>

static const char shader[] = "#version 450\n"
                             "layout(constant_id = 0) const bool lit = false;\n"
                             "layout(constant_id = 3) const float gain = 2;\n"
                             "layout(binding = 0) buffer Picture { float pixels[4]; };\n"
                             "float shade(float x) { return lit ? x * gain : x + 1; }\n"
                             "void main() {\n"
                             "    for (uint i = 0; i < 4; i++) pixels[i] = shade(pixels[i]);\n"
                             "}\n";

/* vkcube is the real one, on a screen of its own and for three frames. */
static const char make_files[] =
    "ln -s \"$1\" build\n"
    "mkdir bin shaders stages\n"
    "for stage in vert frag comp; do cp build/tests/layer-shaders/$stage.spv stages; done\n"
    "cp shader.spv stages/vert.spv stages/frag.spv shaders\n"
    "for id in 620 70; do\n"
    "    folder=~/.local/share/Steam/steamapps/shadercache/$id/fozpipelinesv6\n"
    "    mkdir -p $folder; cp game.foz $folder/steam_pipeline_cache.foz\n"
    "done\n"
    "printf '#!/bin/sh\\nexec build/tests/vulkan-app stages 1\\n' >game\n"
    "printf '#!/bin/sh\\nspirv-dis \"$1\" | grep -q OpFMul\\n' >shows-fault\n"
    "cat >bin/vkcube <<EOF\n"
    "#!/bin/sh\n"
    "mkfifo display; \"$2\" -displayfd 3 -nolisten tcp -terminate 3>display >/dev/null 2>&1 &\n"
    "read -r number <display; rm display\n"
    "DISPLAY=:\\$number \"$3\" --c 3; status=\\$?\n"
    "kill \\$! 2>/dev/null; exit \\$status\n"
    "EOF\n"
    "chmod +x game shows-fault bin/vkcube\n";

static void write_shaders(void)
{
    TestBytes code = test_compile_glsl(shader, "comp", "vulkan1.1");
    test_write_file("shader.spv", code.data, code.size);
    FozWriter archive = foz_writer_open("game.foz", 6);
    foz_write_module(&archive, 1, code.data, code.size);
    foz_writer_close(&archive);
}

void example_folder_enter(void)
{
    const char *build = test_built("");
    const char *folder = test_temp_dir();
    const char *screen = test_require_tool("Xvfb");
    const char *cube = test_require_tool("vkcube");
    setenv("SPVCACHE_BUILD", build, 1); /* absolute, for the move below */
    setenv("PATH", test_format("%s/bin:%s:%s", folder, build, getenv("PATH")), 1);
    setenv("HOME", test_temp_dir(), 1);
    setenv("XDG_CONFIG_HOME", test_format("%s/.config", getenv("HOME")), 1);
    setenv("SPVCACHE_SOCKET", test_temp_path("socket"), 1);
    setenv("SPVCACHE_DIR", test_temp_dir(), 1);
    setenv("SPVCACHE_TIMEOUT_MS", TEST_PATIENT_MS, 1);
    setenv("GALLIVM_PERF", "nopt", 0); /* lavapipe compiles faster */
    unsetenv("XDG_DATA_HOME");
    unsetenv("SPVCACHE_DISABLE");
    ck_assert_int_eq(chdir(folder), 0);
    write_shaders();
    test_script_ok(make_files, TEST_ARGS(build, screen, cube));
}

void example_folder_leave(void)
{
    test_run(TEST_ARGS("spvcache", "stop"));
}
