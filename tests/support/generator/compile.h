/* glslang in this process. Link with $(GLSLANG_LIBS). */
#ifndef SPVCACHE_TESTS_SUPPORT_GENERATOR_COMPILE_H
#define SPVCACHE_TESTS_SUPPORT_GENERATOR_COMPILE_H

#include "tests/support/generator/shader.h"
#include "tests/support/support.h"

enum { SPIRV_VERSIONS = 7 };

/* To SPIR-V 1.`minor`. NULL, or glslang's complaint. */
const char *compile_stage(const char *source, Stage stage, int minor, bool with_lines,
                          TestBytes *code);
/* The same for a compute shader. */
const char *compile_shader(const char *source, int minor, bool with_lines, TestBytes *code);
const char *stage_file_name(Stage stage);

#endif
