/* glslang, in this process: starting it as a program would cost more than all the rest. */
#include "tests/support/generator/compile.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

const char *stage_file_name(Stage stage)
{
    static const char *const names[STAGE_COUNT] = {"shader.comp", "shader.vert", "shader.frag"};
    return names[stage];
}

static const glslang_stage_t glslang_stages[STAGE_COUNT] = {
    GLSLANG_STAGE_COMPUTE, GLSLANG_STAGE_VERTEX, GLSLANG_STAGE_FRAGMENT};

static TestBytes generate(glslang_program_t *program, Stage stage, bool with_lines)
{
    glslang_spv_options_t options = {.generate_debug_info = with_lines, .disable_optimizer = true};
    glslang_program_set_source_file(program, glslang_stages[stage], stage_file_name(stage));
    glslang_program_SPIRV_generate_with_options(program, glslang_stages[stage], &options);
    size_t size = glslang_program_SPIRV_get_size(program) * sizeof(uint32_t);
    TestBytes code = {test_alloc(size), size};
    glslang_program_SPIRV_get(program, (unsigned *)code.data);
    return code;
}

const char *compile_stage(const char *source, Stage stage, int minor, bool with_lines,
                          TestBytes *code)
{
    static const int vulkan_minors[SPIRV_VERSIONS] = {0, 1, 1, 1, 2, 2, 3};
    static bool started;
    started = started || glslang_initialize_process();
    glslang_input_t input = {
        .language = GLSLANG_SOURCE_GLSL,
        .stage = glslang_stages[stage],
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = GLSLANG_TARGET_VULKAN_1_0 | vulkan_minors[minor] << 12,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = GLSLANG_TARGET_SPV_1_0 | minor << 8,
        .code = source,
        .default_version = 450,
        .default_profile = GLSLANG_NO_PROFILE,
        .messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT,
        .resource = glslang_default_resource(),
    };
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    const char *error = NULL;
    if (glslang_shader_preprocess(shader, &input) && glslang_shader_parse(shader, &input) &&
        glslang_program_link(program, input.messages))
        *code = generate(program, stage, with_lines);
    else
        error = test_format("%s%s", glslang_shader_get_info_log(shader),
                            glslang_program_get_info_log(program));
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    return error;
}

const char *compile_shader(const char *source, int minor, bool with_lines, TestBytes *code)
{
    return compile_stage(source, STAGE_COMPUTE, minor, with_lines, code);
}
