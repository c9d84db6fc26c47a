/* Spells out the shorthand, and compares a finder's work with it. */
#include "tests/reduce/sketch.h"

#include <stdlib.h>

/* $ takes the next number as an id, and # as a literal. `each` repeats while numbers are left. */
static const struct {
    const char *word;
    const char *start;
    const char *each;
} words[] = {
    {"sel", "OpSelectionMerge $ None", ""},
    {"loop", "OpLoopMerge $ $ None", ""},
    {"br", "OpBranch $", ""},
    {"if", "OpBranchConditional %110 $ $", ""},
    {"always", "OpBranchConditional %111 $ $", ""},
    {"switch", "OpSwitch %112 $", " # $"},
    {"ret", "OpReturn", ""},
    {"dead", "OpUnreachable", ""},
    {"phi", "$ = OpPhi %4", " $"},
    {"add", "$ = OpIAdd %4 $ $", ""},
    {"get", "$ = OpLoad %4 %113", ""},
    {"put", "OpStore %113 $", ""},
    {"local", "$ = OpVariable %7 Function", ""},
    {"load", "$ = OpLoad %4 $", ""},
    {"store", "OpStore $ $", ""},
    {"call", "$ = OpFunctionCall %4 %120", ""},
};

#define FRAME                                                                                      \
    "OpCapability Shader %s OpMemoryModel Logical GLSL450 "                                        \
    "OpEntryPoint GLCompute %%1 \"main\" %s OpExecutionMode %%1 LocalSize 1 1 1 "                  \
    "%%2 = OpTypeVoid %%3 = OpTypeFunction %%2 %%4 = OpTypeInt 32 0 %%5 = OpTypeBool "             \
    "%%6 = OpTypePointer Private %%4 %%7 = OpTypePointer Function %%4 %%8 = OpTypeFunction %%4 "   \
    "%%100 = OpConstantNull %%4 %%101 = OpConstant %%4 1 %%102 = OpConstant %%4 2 "                \
    "%%103 = OpUndef %%4 %%110 = OpSpecConstantTrue %%5 %%111 = OpConstantTrue %%5 "               \
    "%%112 = OpSpecConstant %%4 0 %%113 = OpVariable %%6 Private "                                 \
    "%%120 = OpFunction %%4 None %%8 %%121 = OpLabel OpReturnValue %%112 OpFunctionEnd "           \
    "%%1 = OpFunction %%2 None %%3 %s OpFunctionEnd"

static const char *fill(const char *text, const char *form, char **numbers)
{
    for (; *form; form++)
        text = *form == '$'   ? test_format("%s%%%ld", text, strtol(*numbers, numbers, 10))
               : *form == '#' ? test_format("%s%ld", text, strtol(*numbers, numbers, 10))
                              : test_format("%s%c", text, *form);
    return text;
}

static const char *spell_instruction(char *item)
{
    size_t length = strcspn(item, " ");
    int w = 0;
    while (w < TEST_COUNT(words) &&
           strcmp(words[w].word, test_format("%.*s", (int)length, item)) != 0)
        w++;
    if (w == TEST_COUNT(words))
        return fill("", "$ = OpLabel", &item);
    item += length;
    const char *text = fill("", words[w].start, &item);
    while (*item && *words[w].each)
        text = fill(text, words[w].each, &item);
    return text;
}

static TestBytes assemble(const char *body, Dialect dialect)
{
    const char *text = "";
    char *rest = test_format("%s", body);
    while (rest) {
        char *item = strsep(&rest, ":,;");
        text = test_format("%s\n%s", text, spell_instruction(item + strspn(item, " ")));
    }
    /* The mode is given in words, since older assemblers lack its name. */
    const char *extension = "OpExtension \"SPV_KHR_maximal_reconvergence\"";
    const char *entry = dialect == SPIRV_1_6      ? "%113"
                        : dialect == RECONVERGING ? "OpExecutionMode %1 !6023"
                                                  : "";
    return test_assemble(test_format(FRAME, dialect == RECONVERGING ? extension : "", entry, text),
                         dialect == SPIRV_1_6 ? "spv1.6" : "spv1.3");
}

static const char *body_of(TestBytes code)
{
    return strstr(text_of(code), "%1 = OpFunction");
}

void sketch_check(const char *finder, const Sketch *sketch)
{
    TestBytes code = assemble(sketch->before, sketch->dialect);
    assert_valid(code);
    const char *listed = opportunities_of(code, finder);
    ck_assert_msg(!sketch->opportunities || strcmp(listed, sketch->opportunities) == 0,
                  "%s: the opportunities are \"%s\"", sketch->name, listed);
    if (sketch->count == 0)
        return;
    const char *made = body_of(apply_opportunities(code, finder, sketch->first, sketch->count));
    ck_assert_msg(strcmp(made, body_of(assemble(sketch->after, sketch->dialect))) == 0,
                  "%s: the result is\n%s", sketch->name, made);
}
