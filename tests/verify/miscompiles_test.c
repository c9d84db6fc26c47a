/* Seeded miscompiles: each kind of input must reach the shader, and each output be compared. */
#include "tests/verify/fixture.h"

#include <string.h>

#define FLOATS "layout(binding = 0) buffer B { float v[8]; };"
#define COLOR "layout(location = 0) out vec4 c;"
#define PIXEL "#define P gl_FragCoord.xy\n"

/* The source uses X, which is `right` in the original and `wrong` in the other module. */
static const struct {
    const char *stage, *source, *right, *wrong, *place;
} faults[] = {
    {"comp", "layout(set = 2, binding = 5) buffer B { uint a, b; }; void main() { b = a + X; }",
     "1", "2", "set 2 binding 5[0], byte 4"},
    {"comp", FLOATS "void main() { v[0] = v[1] * X; }", "1.0", "1.01", "byte 0"},
    {"comp", FLOATS "void main() { v[0] = uintBitsToFloat(X); }", "0x7F800000u", "0x7FC00000u",
     "inf, then nan"},
    {"comp", FLOATS "layout(push_constant) uniform P { vec2 p; }; void main() { v[0] = X; }", "p.x",
     "p.y", "byte 0"},
    {"comp",
     FLOATS "layout(binding = 1, row_major) uniform U { mat3x2 m[2]; } u[2];"
            "void main() { v[0] = u[X].m[1][2].y; }",
     "0", "1", "byte 0"},
    {"comp",
     "#extension GL_EXT_buffer_reference : require\n"
     "layout(buffer_reference) buffer R; layout(buffer_reference) buffer R { R next; uint n; };"
     "layout(push_constant) uniform P { R r; }; void main() { r.next.n += X; }",
     "1", "2", "behind pointer"},
    {"comp",
     "layout(binding = 0, rgba8) uniform image3D i;"
     "void main() { imageStore(i, ivec3(1), imageLoad(i, ivec3(X))); }",
     "2", "3", "binding 0"},
    {"comp",
     "layout(binding = 0) uniform samplerBuffer s; layout(binding = 1, r32f) uniform imageBuffer i;"
     "void main() { imageStore(i, 3, texelFetch(s, X)); }",
     "4", "5", "binding 1[0], byte 12"},
    {"vert", "layout(location = 2) in mat4 m; void main() { gl_Position = m[X]; }", "2", "3",
     "vertex 0, built-in 0"},
    {"vert",
     "layout(location = 1) out Block { vec2 a; flat int b[2]; };"
     "void main() { a = vec2(1); b[0] = 0; b[1] = X; }",
     "0", "gl_InstanceIndex", "vertex 24, location 2, byte 4"},
    {"vert",
     "layout(location = 0) out float a; layout(location = X) out float b;"
     "void main() { a = 1; b = 2; }",
     "1", "2", "lacks an output"},
    {"frag", COLOR "layout(location = 3) in vec3 a[2]; void main() { c = vec4(a[1].X); }", "y", "z",
     "location 0, pixel 0"},
    {"frag",
     "layout(location = 0) flat in uvec4 a; layout(location = 2) out uvec4 c;"
     "void main() { c = X; }",
     "a", "a.wzyx", "location 2"},
    {"frag", PIXEL "void main() { if (P == vec2(X)) discard; }", "99", "15.5", "depth, pixel 255"},
    {"frag", "void main() { gl_FragDepth = X; }", "0.5", "0.25", "depth, pixel 0: 0.5, then 0.25"},
    {"frag",
     PIXEL COLOR "layout(binding = 0) uniform sampler2DArray s;"
                 "void main() { c = textureLod(s, vec3(P / 16, 3), X); }",
     "1", "2", "location 0"},
    {"frag",
     PIXEL COLOR "layout(binding = 0) uniform textureCube t; layout(binding = 0) uniform sampler s;"
                 "void main() { c = texture(samplerCube(t, s), vec3(P, X)); }",
     "9", "-9", "location 0"},
    {"frag",
     PIXEL COLOR "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;"
                 "void main() { c = vec4(texture(sampler2DShadow(t, s), vec3(P / 16, X))); }",
     "0.25", "0.75", "location 0"},
    {"frag",
     COLOR "layout(binding = 0) uniform sampler2DMS s;"
           "void main() { c = texelFetch(s, ivec2(1), 2).X; }",
     "rgba", "bgra", "location 0"},
    {"frag",
     COLOR "layout(binding = 0, input_attachment_index = 1) uniform subpassInput s;"
           "void main() { c = subpassLoad(s).X; }",
     "rgba", "bgra", "location 0"},
};

static VerifyModule variant(const char *stage, const char *source, const char *value)
{
    return glsl(stage, test_format("#define X %s\n%s", value, source));
}

START_TEST(fault_is_found)
{
    VerifyModule right = variant(faults[_i].stage, faults[_i].source, faults[_i].right);
    VerifyModule wrong = variant(faults[_i].stage, faults[_i].source, faults[_i].wrong);
    ck_assert(!assert_verdict(right, wrong, VERIFY_DIFFERENT, faults[_i].place).wrote_nothing);
}
END_TEST

START_TEST(last_bit_is_close_for_floats_only)
{
    static const char as_float[] = FLOATS "void main() { v[0] = uintBitsToFloat(X); }";
    static const char as_integer[] =
        "layout(binding = 0) buffer B { uint n; }; void main() { n = X; }";
    assert_verdict(variant("comp", as_float, "0x3F800000u"),
                   variant("comp", as_float, "0x3F800001u"), VERIFY_CLOSE, "1, then 1.00000012");
    assert_verdict(variant("comp", as_integer, "0x3F800000u"),
                   variant("comp", as_integer, "0x3F800001u"), VERIFY_DIFFERENT, "byte 0");
}
END_TEST

/* Lavapipe makes one product of the two, unless OPAQUE hides one of them or the sum is precise. */
static VerifyModule sum_of_products(const char *qualifier, const char *second_product)
{
    return glsl("comp",
                test_format("layout(local_size_x = 32) in;"
                            "layout(binding = 0) buffer B { vec4 v[64]; uint n[64]; };\n"
                            "#define OPAQUE(x) uintBitsToFloat(floatBitsToUint(x) ^ n[i] >> 8)\n"
                            "void main() { uint i = gl_GlobalInvocationID.x; vec4 a = v[i];"
                            "%s float sum = a.x * a.y + %s; n[i] = floatBitsToUint(sum); }",
                            qualifier, second_product));
}

START_TEST(the_drivers_contraction_is_no_fault)
{
    VerifyModule fused = sum_of_products("", "a.x * a.z");
    VerifyModule apart = sum_of_products("", "OPAQUE(a.x * a.z)");
    assert_verdict(fused, apart, VERIFY_CLOSE, "may not fuse");
    assert_verdict(apart, fused, VERIFY_CLOSE, "may not fuse");
}
END_TEST

static VerifyModule with_float_controls2(VerifyModule module)
{
    const char *rest = strstr(test_disassemble(module.code, module.size), "OpCapability Shader");
    TestBytes code = test_assemble(test_format("OpCapability Shader\nOpCapability FloatControls2\n"
                                               "OpExtension \"SPV_KHR_float_controls2\"%s",
                                               strchr(rest, '\n')),
                                   "vulkan1.1");
    return (VerifyModule){code.data, code.size};
}

START_TEST(contraction_is_forbidden_under_float_controls2)
{
    test_use_newer_tools();
    assert_verdict(with_float_controls2(sum_of_products("", "a.x * a.z")),
                   with_float_controls2(sum_of_products("", "OPAQUE(a.x * a.z)")), VERIFY_CLOSE,
                   "may not fuse");
}
END_TEST

START_TEST(contraction_excuses_no_other_fault)
{
    VerifyModule fused = sum_of_products("", "a.x * a.z");
    assert_verdict(fused, sum_of_products("", "OPAQUE(a.x * a.z) * 1.0000002"), VERIFY_DIFFERENT,
                   "binding 0");
    assert_verdict(sum_of_products("precise", "a.x * a.z"), fused, VERIFY_DIFFERENT, "binding 0");
}
END_TEST

START_TEST(idle_shader_is_pointed_out)
{
    VerifyModule idle = glsl("comp", FLOATS "void main() { if (v[0] > 100) v[1] = 0; }");
    ck_assert(assert_verdict(idle, idle, VERIFY_IDENTICAL, "").wrote_nothing);
}
END_TEST

TCase *miscompiles_case(void)
{
    TCase *tcase = verifier_case("miscompiles");
    tcase_add_loop_test(tcase, fault_is_found, 0, TEST_COUNT(faults));
    tcase_add_test(tcase, last_bit_is_close_for_floats_only);
    tcase_add_test(tcase, the_drivers_contraction_is_no_fault);
    tcase_add_test(tcase, contraction_is_forbidden_under_float_controls2);
    tcase_add_test(tcase, contraction_excuses_no_other_fault);
    tcase_add_test(tcase, idle_shader_is_pointed_out);
    return tcase;
}
