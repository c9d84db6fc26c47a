/* Reads a case's directives and builds its module. */
#include "tests/support/pass_case/case.h"

#include <string.h>

#define EXPECTATIONS "count|removes|keeps|always|forbid|check|nothing|status"
#define SETTINGS "passes|skip|env|glslang|spec|set|entry|flag|reason|norun|unvalidated|prelude|hlsl"

Case case_read(const char *path)
{
    Lines lines = lines_split(test_read_file(path).data);
    Case test = {
        .path = path,
        .keys.items = test_alloc(lines.count * sizeof(char *)),
        .values.items = test_alloc(lines.count * sizeof(char *)),
    };
    for (size_t i = 0; i < lines.count; i++) {
        const char *text = lines.items[i] + strspn(lines.items[i], ";/ ");
        if (text == lines.items[i] || *text++ != '@')
            continue;
        int length = (int)strcspn(text, " ");
        const char *key = test_format("%.*s", length, text);
        ck_assert_msg(line_matches(key, EXPECTATIONS "|" SETTINGS), "unknown directive @%s", key);
        test.keys.items[test.keys.count++] = key;
        test.values.items[test.values.count++] = text + length + strspn(text + length, " ");
    }
    ck_assert_msg(lines_count(test.keys, EXPECTATIONS) > 0, "%s expects nothing", path);
    return test;
}

Lines case_values(const Case *test, const char *key)
{
    Lines values = {.items = test_alloc(test->keys.count * sizeof(char *))};
    for (size_t i = 0; i < test->keys.count; i++)
        if (strcmp(test->keys.items[i], key) == 0)
            values.items[values.count++] = test->values.items[i];
    return values;
}

const char *case_value(const Case *test, const char *key, const char *otherwise)
{
    Lines values = case_values(test, key);
    return values.count ? values.items[0] : otherwise;
}

bool case_has(const Case *test, const char *key)
{
    return case_values(test, key).count > 0;
}

const char *case_environment(const Case *test)
{
    return case_value(test, "env", "vulkan1.1");
}

/* Sorts the lines of the prelude and the case into the sections of a module. */
static const char *with_prelude(const char *body)
{
    static const char *const sections[] = {
        "OpCapability",
        "OpExtension",
        "OpExtInstImport",
        "OpMemoryModel",
        "OpEntryPoint",
        "OpExecutionMode",
        "OpString",
        "Op(Member)?Name",
        "Op(Group)?(Member)?Decorate|OpDecorationGroup",
        "Op(Type|Constant|SpecConstant)[A-Za-z]*|OpUndef|OpVariable [^ ]+ [^F][A-Za-z]+",
        ".*",
    };
    const char *prelude = test_read_file("tests/passes/prelude.spvasm").data;
    Lines lines = lines_split(test_format("%s%s", prelude, body));
    Lines sorted = {.items = test_alloc(lines.count * sizeof(char *))};
    for (int section = 0; section < TEST_COUNT(sections); section++)
        lines_move_matching(&lines, &sorted, sections[section]);
    return lines_join(sorted);
}

static TestBytes compile_glsl(const Case *test)
{
    Lines extra = case_values(test, "glslang");
    const char **flags = test_alloc((extra.count + 3) * sizeof *flags);
    flags[0] = "--target-env";
    flags[1] = case_environment(test);
    memcpy(flags + 2, extra.items, extra.count * sizeof *flags);
    return test_glslang(test->path, flags);
}

TestBytes case_build(const Case *test)
{
    if (strcmp(strrchr(test->path, '.'), ".spvasm") != 0)
        return compile_glsl(test);
    const char *text = test_read_file(test->path).data;
    return test_assemble(case_has(test, "prelude") ? with_prelude(text) : text,
                         case_environment(test));
}

Lines case_listing(const Case *test, TestBytes module)
{
    Lines all = lines_split(test_disassemble(module.data, module.size));
    Lines kept = {.items = all.items};
    /* Once %test has been inlined, %main is all that there is to see. */
    bool hides_main = case_has(test, "prelude") && lines_count(all, "%a = OpFunctionParameter") > 0;
    bool hidden = false;
    for (size_t i = 0; i < all.count; i++) {
        const char *line = all.items[i];
        hidden |= hides_main && test_contains(line, "%main = OpFunction ");
        if (!hidden && *line != ';')
            kept.items[kept.count++] = line;
        hidden &= strcmp(line, "OpFunctionEnd") != 0;
    }
    return kept;
}
