/* The flags that change an interface. tests/passes has the passes' own cases. */
#include "tests/dropin/dropin.h"

static const char fragment[] =
    "#version 450\n"
    "layout(binding = 0) uniform texture2D image; layout(binding = 0) uniform sampler joined;\n"
    "layout(binding = 1) uniform texture2D second; layout(binding = 2) uniform sampler alone;\n"
    "layout(binding = 3) uniform texture2D third; layout(binding = 3) uniform sampler shared_one;\n"
    "layout(binding = 4) uniform texture2D passed; layout(binding = 5) uniform sampler2D idle;\n"
    "layout(binding = 6, r32f) uniform image2D stored;\n"
    "layout(location = 0) in vec2 unread; layout(location = 0) out vec4 color;\n"
    "vec4 fetch(texture2D t) { return texture(sampler2D(t, alone), vec2(0)); }\n"
    "void main() { color = texture(sampler2D(image, joined), vec2(0)) + fetch(passed) +\n"
    "    texture(sampler2D(second, shared_one), vec2(0)); }\n";

static void write_fragment(void)
{
    TestBytes code = test_compile_glsl(fragment, "frag", "vulkan1.2");
    test_write_file("f.spv", code.data, code.size);
}

#define TRIM "--remove-unused-interface-variables --eliminate-dead-variables "

static const struct {
    const char *flags, *stays, *goes;
} edits[] = {
    {TRIM, "%alone", "%idle"},
    {TRIM "--preserve-bindings", "%idle", "%unread"},
    {"--preserve-interface " TRIM, "%unread", "%idle"},
    {"--convert-to-sampled-image '0:1  0:0'", "%alone", "%joined"},
    {"-O --convert-to-sampled-image=0:4", "OpImage ", "OpFunctionCall"},
};

START_TEST(test_edits)
{
    write_fragment();
    const char *text =
        shell(0, test_format("spvcache-opt %s f.spv -o x.spv; spirv-val --target-env "
                             "vulkan1.2 x.spv; spirv-dis x.spv",
                             edits[_i].flags))
            .out.data;
    ck_assert_contains(text, edits[_i].stays);
    ck_assert_msg(!test_contains(text, edits[_i].goes), "%s stays", edits[_i].goes);
}
END_TEST

static const Refusal refusals[] = {
    {"''", "needs \"SET:BINDING ...\""},
    {"'0:1 2'", "not '0:1 2'"},
    {"0:0,ccp", "not '0:0,ccp'"},
    {"0:2", "cannot convert 0:2 to a sampled image: it has a sampler but no image"},
    {"0:3", "its sampler is used with another image"},
    {"0:4", "run -O first"},
    {"0:6", "it is a storage image"},
};

START_TEST(test_refuses_to_convert)
{
    write_fragment();
    assert_refused(
        (Refusal){test_format("spvcache-opt --convert-to-sampled-image %s f.spv -o x.spv",
                              refusals[_i].command),
                  refusals[_i].message});
}
END_TEST

TCase *interface_case(void)
{
    TCase *tcase = cli_case("interface");
    tcase_add_loop_test(tcase, test_edits, 0, TEST_COUNT(edits));
    tcase_add_loop_test(tcase, test_refuses_to_convert, 0, TEST_COUNT(refusals));
    return tcase;
}
