/*
 * Writes small shaders of every stage from a grammar. In a rule's text, $ and a letter stand for
 * one of that symbol's rules. Floats hold small integers, so no driver can round them differently.
 */
#include "tests/support/generator/shader.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

/* What the shader, or the place in it, allows. */
enum {
    COMPUTE = 1 << STAGE_COMPUTE,
    VERTEX = 1 << STAGE_VERTEX,
    FRAGMENT = 1 << STAGE_FRAGMENT,
    SUBGROUPS = 1 << 3,
    DERIVATIVES = 1 << 4, /* all of a quad gets here */
    EXITS = 1 << 5,       /* an invocation may end early */
    DEMOTES = 1 << 6,
    UNSET = 1 << 7, /* not in the helper, whose variables outlive a call once it is inlined */
    ROBUST = 1 << 8,
    CALLS = 1 << 9,
    IN_MAIN = 1 << 10,
    IN_HELPER = 1 << 11,
    IN_LOOP = 1 << 12,
    NESTS = 1 << 13,   /* there is depth left */
    SELECTS = 1 << 14, /* of values that may be unset; see gains_undefined_arm() */
};

enum { STATEMENT_DEPTH = 2, EXPRESSION_DEPTH = 2, SUBGROUPS_MINOR = 3 };

typedef struct Rule {
    char symbol;
    int weight;
    unsigned needs;
    const char *text;
    unsigned grants; /* to the symbols in the text */
    unsigned denies;
} Rule;

#define RULE(letter, share, wants, ...)                                                            \
    {                                                                                              \
        .symbol = letter, .weight = share, .needs = wants, .text = __VA_ARGS__                     \
    }
#define BRANCH(letter, share, ...) RULE(letter, share, __VA_ARGS__, .denies = DERIVATIVES)
#define LOOP(share, text) BRANCH('S', share, NESTS, text, .grants = IN_LOOP)

// clang-format off
static const Rule rules[] = {
    /* The whole shader, its stage's interface, its helper, and how main starts and ends. */
    RULE('P', 1, 0,
         "#version 450\n"
         "#extension GL_EXT_control_flow_attributes : enable\n"
         "#extension GL_EXT_demote_to_helper_invocation : enable\n"
         "#extension GL_KHR_shader_subgroup_arithmetic : enable\n"
         "#extension GL_KHR_shader_subgroup_ballot : enable\n"
         "#extension GL_KHR_shader_subgroup_vote : enable\n"
         "layout(constant_id = 0) const uint COUNT = 2u;\n"
         "layout(constant_id = 1) const bool FLAG = true;\n"
         "layout(binding = 0) uniform Inputs { uvec4 inputs[3]; };\n"
         "struct Three { uvec4 first, second, third; };\n"
         "layout(binding = 0) uniform Nested { Three three; };\n"
         "layout(binding = 2) buffer Data { uint data[]; };\n"
         "struct Pair { uint n; uvec2 m; };\nstruct Row { uint n; uvec4 m; };\n"
         "uint id, at, g, unset_global;\n$I$H$G"
         "void main() {\n"
         "id = ID; at = id + (id & 1u) * 4096u; g = $k;\n"
         "uint a = id * 2654435761u >> 9, b = inputs[0].x, c = $k;\n$L"
         "uint p; uvec4 q; uint r[2]; float h; Pair o;\n"
         "$M$S$B$Bresult = uvec4(a, b, c, g) + v * 3u + $E;\n}\n"),
    RULE('I', 1, COMPUTE,
         "layout(local_size_x = 8) in;\n"
         "layout(binding = 1) buffer Results { uvec4 results[16]; };\n"
         "#define result results[id]\n#define ID gl_GlobalInvocationID.x\n"),
    RULE('I', 1, VERTEX,
         "layout(location = 0) in uvec4 given;\nlayout(location = 0) out uvec4 result;\n"
         "#define ID uint(gl_VertexIndex + 24 * gl_InstanceIndex)\n"),
    RULE('I', 1, FRAGMENT,
         "layout(location = 0) flat in uvec4 given;\nlayout(location = 0) out uvec4 result;\n"
         "layout(binding = 3) uniform sampler2D image;\n"
         "#define ID (uint(gl_FragCoord.x) + 16u * uint(gl_FragCoord.y))\n"),
    RULE('H', 1, 0, "uint helper(uint a, inout uint b) {\nuint c = $k;\n$L$Breturn $u;\n}\n",
         .grants = IN_HELPER, .denies = IN_MAIN | CALLS | UNSET | DERIVATIVES),
    /* Large enough to be prepared on its own where a specialization constant guards its call. */
    RULE('G', 1, 0,
         "uint outer(inout Pair s, out uint b) {\n"
         "uint a = s.n, c = $k; b = g; uint t[3] = uint[](b, $k, a);\n"
         "uvec4 v = uvec4(a, b, $k, id), w = inputs[1];\n"
         "float f = float(a & 15u);\n$B$S$Sreturn $u;\n}\n",
         .grants = IN_HELPER, .denies = IN_MAIN | UNSET | DERIVATIVES),
    RULE('L', 1, 0, "uvec4 v = uvec4(a, b, $k, id), w = inputs[1]; float f = float(a & 15u);\n"
                    "uint t[3] = uint[](b, $k, a); Pair s = Pair(a, uvec2(b, $k));\n"),
    RULE('M', 1, 0, "result = uvec4($k);\n"),
    /* Mesa makes float(int(x)) a truncation, which keeps the sign of a zero; hence the 1. */
    RULE('M', 1, VERTEX, "result = given; gl_Position = vec4(int($f) ^ 1);\n"),
    RULE('E', 1, 0, "$v"),
    RULE('E', 1, 0, "uvec4(t[1], s.m, int(f))"),
    RULE('E', 4, UNSET, "uvec4(p, r[1], o.m.y, int(h)) + q"),

    /* Blocks and statements. */
    RULE('B', 1, 0, "$S"),
    RULE('B', 2, 0, "$S$S"),
    RULE('S', 8, 0, "$x = $u;\n"),
    RULE('S', 3, 0, "$x += $u;\n"),
    RULE('S', 6, 0, "$y = $v;\n"),
    RULE('S', 1, 0, "$y.$z = $v.$z;\n"),
    RULE('S', 2, 0, "f = clamp($f, -99.0, 99.0);\n"),
    RULE('S', 1, 0, "s = Pair($u, s.m.yx);\n"),
    RULE('S', 2, 0,
         "{ Row rows[3] = Row[](Row(t[0], inputs[0]), Row(t[1], inputs[1]), Row(t[2], inputs[2]));\n"
         "$x += 1u; Row row = rows[b % 3u]; $y ^= row.m + rows[a % 3u].n; }\n"),
    RULE('S', 1, IN_MAIN, "result.$l ^= $u;\n"),
    RULE('S', 4, CALLS, "a += helper($u, $x);\n"),
    RULE('S', 12, CALLS | IN_MAIN, "if (FLAG || COUNT > 1u) a += outer(s, $x);\n"),
    RULE('S', 12, UNSET, "if ($b) $n = $k;\n"),
    RULE('S', 2, UNSET, "if ($b) q.$z = v.$z;\n"),
    RULE('S', 1, UNSET, "if ($b) h = f;\n"),
    RULE('S', 1, UNSET, "s = o;\n"),
    RULE('S', 12, UNSET, "{ uint n; $N if ($b) n = $k; $x += n; }\n"),
    RULE('S', 2, ROBUST, "at = id + ($b ? 4096u : 0u);\n"),
    RULE('S', 2, ROBUST, "data[at] = $u;\n"),
    RULE('S', 16, ROBUST, "data[at] = $u; $x += data[at];\n"),
    RULE('S', 1, ROBUST, "$x += atomicAdd(data[at], $u);\n"),
    RULE('S', 10, SUBGROUPS, "$x += subgroupAdd($u);\n"),
    RULE('S', 3, SUBGROUPS, "c = subgroupBallot(true).x; if ($b) b += subgroupBallot(true).x;\n"),
    RULE('S', 24, DERIVATIVES, "f = clamp($d, -99.0, 99.0); if ($b) a += uint(int(f));\n"),
    RULE('S', 8, DERIVATIVES,
         "b += uint(texture(image, vec2($f, $f) / 64.0).$l * 256.0) & ($b ? 255u : 0u);\n"),
    RULE('S', 4, DEMOTES, "if ($b) demote;\n"),
    RULE('S', 2, DEMOTES, "c += uint(helperInvocationEXT());\n"),
    RULE('S', 2, EXITS | FRAGMENT, "if ($b) discard;\n"),
    RULE('S', 2, EXITS | IN_MAIN, "if ($b) { result.$l += $u; return; }\n"),
    RULE('S', 4, IN_HELPER, "if ($b) return $u;\n"),
    RULE('S', 3, IN_LOOP, "if ($b) { $x += $u; break; }\n"),
    RULE('S', 3, IN_LOOP, "if ($b) continue;\n"),
    BRANCH('S', 6, NESTS, "if ($b) {\n$B}\n"),
    BRANCH('S', 5, NESTS, "if ($b) {\n$S} else {\n$S}\n"),
    BRANCH('S', 1, NESTS, "switch ($u & 3u) {\ncase 0u:\n$Scase 1u:\n$Sbreak;\ndefault:\n$S}\n"),
    BRANCH('S', 1, NESTS, "switch ($u & 3u) {\ncase 2u:\n$Sbreak;\ncase 1u:\n$S}\n"),
    LOOP(3, "for (uint i = 0u; i < ($u & 3u); i++) {\n$B}\n"),
    LOOP(1, "for (uint i = 0u; i < COUNT; i++) {\n$B}\n"),
    LOOP(1, "[[unroll]] for (uint i = 0u; i < 2u; i++) {\n$B}\n"),
    LOOP(1, "{ uint i = 0u; do {\n$B} while (++i < 3u && $b); }\n"),
    LOOP(1, "{ uint i = 0u; do {\n$B} while (false); }\n"),

    /* What leaves n unset for some values of the constants. */
    RULE('N', 1, 0, "if (FLAG) n = a;"), RULE('N', 1, 0, "n = q[COUNT];"),
    RULE('N', 2, 0, "n = $n $o COUNT;"), RULE('N', 1, 0, "n = $n << uint(FLAG);"),
    RULE('N', 1, 0, "for (uint i = 0u; i < COUNT; i++) n = a + i;"),

    /* What can be assigned to: a uint, one that starts unset, and a vector. */
    RULE('x', 3, 0, "a"), RULE('x', 3, 0, "b"), RULE('x', 3, 0, "c"), RULE('x', 2, 0, "g"),
    RULE('x', 2, 0, "$y.$l"), RULE('x', 1, 0, "t[1]"), RULE('x', 1, 0, "t[a % 3u]"),
    RULE('x', 1, 0, "s.n"), RULE('x', 1, 0, "s.m.y"), RULE('x', 5, UNSET, "$n"),
    RULE('n', 4, 0, "p"), RULE('n', 2, 0, "q.$l"), RULE('n', 1, 0, "r[1]"),
    RULE('n', 1, 0, "r[b & 1u]"), RULE('n', 1, 0, "o.m.y"), RULE('n', 1, 0, "unset_global"),
    RULE('y', 3, 0, "v"), RULE('y', 1, 0, "w"), RULE('y', 2, UNSET, "q"),

    /* Constants, lanes and pairs of lanes. */
    RULE('k', 1, 0, "0u"), RULE('k', 2, 0, "1u"), RULE('k', 1, 0, "2u"), RULE('k', 2, 0, "7u"),
    RULE('k', 1, 0, "0xffffffffu"),
    RULE('l', 1, 0, "x"), RULE('l', 1, 0, "y"), RULE('l', 1, 0, "z"), RULE('l', 1, 0, "w"),
    RULE('z', 1, 0, "xy"), RULE('z', 1, 0, "zw"), RULE('z', 1, 0, "wx"), RULE('z', 1, 0, "yz"),

    /* Expressions: uint, uvec4, bool, float and derivative. */
    RULE('u', 10, 0, "$x"),
    RULE('u', 3, 0, "$k"),
    RULE('u', 2, 0, "id"),
    RULE('u', 1, 0, "COUNT"),
    RULE('u', 1, 0, "inputs[2].$l"),
    RULE('u', 1, VERTEX, "given.$l"),
    RULE('u', 1, FRAGMENT, "given.$l"),
    RULE('u', 3, IN_LOOP, "i"),
    RULE('u', 1, ROBUST, "data[at]"),
    RULE('u', 6, NESTS, "($u $o $u)"),
    RULE('u', 1, NESTS, "($u >> ($u & 7u))"),
    RULE('u', 1, NESTS, "(c != 0u ? a / c : $k)"),
    RULE('u', 1, NESTS, "min($u, $u)"),
    RULE('u', 1, NESTS, "$v.$l"),
    RULE('u', 1, NESTS, "uint(int($f))"),
    RULE('u', 1, NESTS | SELECTS, "mix($u, $u, $b)"),
    BRANCH('u', 2, NESTS | SELECTS, "($b ? $u : $u)"),
    RULE('u', 1, NESTS | CALLS, "helper($u, $x)"),
    RULE('u', 1, NESTS | SUBGROUPS, "subgroupExclusiveAdd($u)"),
    RULE('u', 1, NESTS | SUBGROUPS, "subgroupBroadcastFirst($u)"),
    RULE('u', 1, NESTS | SUBGROUPS, "subgroupBallot($b).x"),
    RULE('o', 2, 0, "+"), RULE('o', 1, 0, "-"), RULE('o', 1, 0, "*"), RULE('o', 1, 0, "^"),
    RULE('o', 1, 0, "&"), RULE('o', 1, 0, "|"),
    RULE('v', 3, 0, "$y"),
    RULE('v', 2, 0, "$y.xyz$l"),
    RULE('v', 1, 0, "(three.third $o three.first $o three.second)"),
    RULE('v', 2, NESTS, "$v.$l$l$l$l"),
    RULE('v', 2, NESTS, "($v $o $v)"),
    RULE('v', 1, NESTS, "uvec4($v.$z, $u, $u)"),
    RULE('v', 1, NESTS, "uvec4($v.xyz, $u)"),
    RULE('v', 1, NESTS, "uvec4($u)"),
    RULE('v', 1, NESTS | SELECTS, "mix($v, $v, lessThan($y, $y))"),
    BRANCH('v', 1, NESTS | SELECTS, "($b ? $v : $v)"),
    RULE('b', 3, 0, "((a & 4u) == 0u)"),
    RULE('b', 3, 0, "((id & 3u) == 1u)"),
    RULE('b', 1, 0, "FLAG"),
    RULE('b', 4, NESTS, "(($u & 1u) != 0u)"),
    RULE('b', 3, NESTS, "($u < $u)"),
    RULE('b', 1, NESTS, "($f > $f)"),
    RULE('b', 1, NESTS, "!$b"),
    BRANCH('b', 1, NESTS, "($b && $b)"),
    BRANCH('b', 1, NESTS, "($b || $b)"),
    RULE('b', 1, SUBGROUPS, "subgroupElect()"),
    RULE('b', 1, NESTS | SUBGROUPS, "subgroupAny($b)"),
    RULE('f', 4, 0, "f"),
    RULE('f', 1, 0, "2.0"),
    RULE('f', 2, 0, "float($x & 15u)"),
    RULE('f', 2, UNSET, "h"),
    RULE('f', 2, NESTS, "($f - $f)"),
    RULE('f', 1, NESTS, "(f * $f + $f)"),
    RULE('f', 1, NESTS, "max($f, $f)"),
    BRANCH('f', 1, NESTS | SELECTS, "($b ? $f : $f)"),
    RULE('f', 4, NESTS | DERIVATIVES, "$d"),
    RULE('d', 2, 0, "dFdxFine($f)"), RULE('d', 1, 0, "dFdyFine($f)"),
    RULE('d', 1, 0, "dFdxCoarse($f)"), RULE('d', 1, 0, "fwidthFine($f)"),
};
// clang-format on

typedef struct Place {
    unsigned allowed;
    int statements; /* how many levels of each may still nest */
    int expressions;
} Place;

static int weight_of(const Rule *rule, char symbol, unsigned allowed)
{
    return rule->symbol == symbol && !(rule->needs & ~allowed) ? rule->weight : 0;
}

static const Rule *choose_rule(Rng *rng, char symbol, unsigned allowed)
{
    int total = 0;
    for (int i = 0; i < TEST_COUNT(rules); i++)
        total += weight_of(&rules[i], symbol, allowed);
    const Rule *rule = rules;
    for (int left = rng_below(rng, total); (left -= weight_of(rule, symbol, allowed)) >= 0;)
        rule++;
    return rule;
}

static void expand(FILE *out, Rng *rng, char symbol, Place place)
{
    int *depth = symbol == 'S' ? &place.statements : &place.expressions;
    const Rule *rule = choose_rule(rng, symbol, place.allowed | (*depth > 0 ? NESTS : 0));
    *depth -= (rule->needs & NESTS) != 0;
    place.allowed = (place.allowed | rule->grants) & ~rule->denies;
    for (const char *at = rule->text; *at; at++) {
        if (*at == '$')
            expand(out, rng, *++at, place);
        else
            fputc(*at, out);
    }
}

/* A few features each, to keep shaders small. Some would make others undefined. */
static unsigned choose_features(Rng *rng, Stage stage)
{
    static const unsigned by_stage[STAGE_COUNT][4] = {
        [STAGE_COMPUTE] = {SUBGROUPS, SUBGROUPS | EXITS, SUBGROUPS | EXITS, EXITS},
        [STAGE_VERTEX] = {0, EXITS, EXITS, EXITS},
        [STAGE_FRAGMENT] = {DERIVATIVES | SUBGROUPS, DERIVATIVES, DERIVATIVES | DEMOTES, EXITS},
    };
    unsigned features = 1U << stage | by_stage[stage][rng_below(rng, 4)];
    features |= rng_one_in(rng, 2) ? UNSET : 0;
    features |= !(features & UNSET) || rng_one_in(rng, 2) ? SELECTS : 0;
    features |= rng_one_in(rng, 2) ? CALLS : 0;
    /* What a demoted invocation reads from a buffer would reach its neighbours' derivatives. */
    features |= rng_one_in(rng, 3) && !(features & DEMOTES) ? ROBUST : 0;
    return features;
}

RandomShader grammar_generate(Rng *rng)
{
    RandomShader shader = {.stage = rng_below(rng, STAGE_COUNT)};
    unsigned features = choose_features(rng, shader.stage);
    shader.least_minor = features & SUBGROUPS ? SUBGROUPS_MINOR : 0;
    for (int i = 0; i < INPUT_WORDS; i++)
        shader.inputs[i] = (uint32_t)rng_bits(rng);
    shader.spec[shader.spec_count++] = (SpecValue){0, sizeof(uint32_t), rng_below(rng, 4)};
    shader.spec[shader.spec_count++] = (SpecValue){1, sizeof(uint32_t), rng_below(rng, 2)};

    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    ck_assert_ptr_nonnull(out);
    expand(out, rng, 'P', (Place){features | IN_MAIN, STATEMENT_DEPTH, EXPRESSION_DEPTH});
    fclose(out);
    shader.source = test_format("%s", text);
    free(text);
    return shader;
}
