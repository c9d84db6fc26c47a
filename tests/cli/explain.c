/* spvcache explain. Counts are checked against spirv-dis, and drawings by Graphviz. */
#include "tests/cli/cli.h"

/* Runs Python statements with `j` as the JSON of `explain ARGUMENTS`. */
#define assert_json(arguments, python)                                                             \
    shell(0, test_format("spvcache explain --json %s | python3 -c \"import json, sys\n"            \
                         "j = json.load(sys.stdin)\n%s\"",                                         \
                         arguments, python))

#define assert_cache(arguments, state)                                                             \
    ck_assert_contains(shell(0, "spvcache explain --json " arguments).out.data,                    \
                       "\"cache\": \"" state "\"")

static void write_assembly(const char *path, const char *text)
{
    TestBytes module = test_assemble(text, "vulkan1.1");
    test_write_file(path, module.data, module.size);
}

#define HEAD                                                                                       \
    "OpMemoryModel Logical GLSL450\n"                                                              \
    "OpEntryPoint GLCompute %main \"main\"\n"                                                      \
    "OpExecutionMode %main LocalSize 1 1 1\n"

#define HOSTILE "\"a\\\"];x[label=\\\"\\\\N &lt; \033[2J \xff\\\\\""

/* A call and a switch that --freeze removes, lines, and names that are out to break things. */
static const char branching[] =
    "OpCapability Shader\n" HEAD "%file = OpString \"x.comp\"\n"
    "OpName %helper " HOSTILE "\nOpName %mode " HOSTILE "\n"
    "OpDecorate %mode SpecId 9\n"
    "%void = OpTypeVoid %fn = OpTypeFunction %void %int = OpTypeInt 32 1\n"
    "%mode = OpSpecConstant %int -3\n"
    "%helper = OpFunction %void None %fn %h = OpLabel OpLine %file 1 1 OpReturn OpFunctionEnd\n"
    "%main = OpFunction %void None %fn %entry = OpLabel OpLine %file 2 1\n"
    "OpSelectionMerge %end None OpSwitch %mode %end -7 %case\n"
    "%case = OpLabel %r = OpFunctionCall %void %helper OpBranch %end\n"
    "%end = OpLabel OpReturn OpFunctionEnd\n";

static const char *const jobs[] = {
    "a.spv",
    "a.spv --passes ssa-rewrite,compact-ids,ssa-rewrite",
    "b.spv --strip-debug",
    "b.spv --freeze --entry main",
};

START_TEST(the_counts_agree_with_a_disassembler)
{
    write_assembly("b.spv", branching);
    shell(0, test_format("count() { spirv-dis --raw-id --no-header $1 | "
                         "sed -nE 's/^ *(%%[0-9]+ = )?(Op[A-Za-z0-9]+).*/\\2/p'; }\n"
                         "export LC_ALL=C; spvcache opt %s -o out.spv\n"
                         "count %.5s >before; count out.spv >after",
                         jobs[_i], jobs[_i]));
    assert_json(jobs[_i],
                "from collections import Counter\n"
                "had, has = (Counter(open(f).read().split()) for f in ('before', 'after'))\n"
                "assert j['status'] == 'optimized' and not j['fallback'] and had != has\n"
                "assert j['out_bytes'] == len(open('out.spv', 'rb').read())\n"
                "for side, total, counts in ('before', 'in', had), ('after', 'out', has):\n"
                "    assert {o['opcode']: o[side] for o in j['opcodes'] if o[side]} == counts\n"
                "    assert sum(k[side] for k in j['kinds']) == sum(counts.values())\n"
                "    assert j[total + '_instructions'] == sum(counts.values())\n"
                "for step in j['steps']:\n"
                "    assert step['removed'] == sum(o['removed'] for o in step['opcodes'])\n"
                "    for o in step['opcodes']: had[o['opcode']] += o['added'] - o['removed']\n"
                "assert +had == has and not j['steps'][-1]['opcodes']\n"
                "assert abs(sum(s['seconds'] for s in j['steps']) - j['seconds']) < 1e-7\n"
                "assert j['seconds'] > 0");
}

START_TEST(each_change_is_put_down_to_its_pass)
{
    assert_json("a.spv --passes merge-blocks,ssa-rewrite,merge-blocks",
                "rows = [(s['name'], s['runs']) for s in j['steps']]\n"
                "assert rows == [('read', 1), ('merge-blocks', 2), ('ssa-rewrite', 1), "
                "('write', 1)]\n"
                "ssa = {o['opcode']: o for o in j['steps'][2]['opcodes']}\n"
                "assert ssa['OpVariable']['removed'] == 4 and ssa['OpPhi']['added'] == 2\n"
                "kinds = {o['opcode']: o['kind'] for o in j['opcodes']}\n"
                "assert [kinds['Op' + o] for o in 'Load IAdd Phi Name TypeInt'.split()] == "
                "'memory arithmetic control debug types'.split()");
    const char *text = shell(0, "spvcache explain - <a.spv").out.data;
    ck_assert_contains(text, "result  optimized\n");
    ck_assert_contains(text, "\nssa-rewrite ");
    ck_assert_contains(text, "\n  + redundancy-elimination\n");
    ck_assert_contains(text, "\nspecialization constants: none\n");
    ck_assert(!test_contains(text, "\033"));
    assert_files(".", "a.spv ");
}

START_TEST(constants_are_listed_as_spec_takes_them)
{
    assert_json(VARIANTS " --spec 0=1 --spec 3=0.1 --spec 4=-1e300 --spec 5=0x7c00 --spec 6=0xff",
                "assert [' '.join(map(str, c.values())) for c in j['constants']] == [\n"
                "'0 flag bool false true', '1 whole int32 1 ', '2 natural uint32 2 ',\n"
                "'3 single float32 3 0.1', '4 twice float64 4 -1e+300',\n"
                "'5 tiny float16 5 0x7c00', '6 byte int8 6 -1', '7 wide uint64 7 ']");
    assert_json(VARIANTS " --freeze --spec 3=1000 --spec 5=-0.25",
                "assert [c['frozen_at'] for c in j['constants']] == "
                "'false 1 2 1000 4 -0.25 6 7'.split()\n"
                "assert j['steps'][1]['name'] == 'specialize'");
}

START_TEST(the_reason_for_leaving_a_module_alone_is_given)
{
    write_assembly("u.spv", test_format("OpCapability Shader OpExtension \"SPV_X_new\"\n%s",
                                        branching + sizeof "OpCapability Shader"));
    const char *text = shell(0, "spvcache explain u.spv").out.data;
    ck_assert_contains(text, "result  unchanged: ");
    ck_assert_contains(text, "SPV_X_new");
    assert_json("u.spv --freeze", "assert j['status'] == 'unchanged' and j['steps'] == []\n"
                                  "assert j['in_instructions'] == j['out_instructions'] > 20\n"
                                  "assert j['constants'][0]['frozen_at'] == ''");
    ck_assert_contains(shell(0, "spvcache explain u.spv --dot | dot -Tsvg").out.data,
                       "after (unchanged)");

    shell(0, "printf '\\xf0\\xff\\x01\\x00' | cat a.spv - >op.spv");
    assert_json("op.spv", "assert j['status'] == 'unchanged' and j['constants'] == []\n"
                          "assert j['opcodes'][-1]['opcode'] == 'Op65520'");
    shell(0, "tail -c 4 op.spv | cat u.spv - >both.spv");
    assert_json("both.spv", "assert j['constants'][0]['default'] == '-3'");
    ck_assert_contains(shell(1, "spvcache explain op.spv --dot").err.data, "cannot draw it");

    mark_shader("0x0DEAD002");
    text = shell(0, BROKEN " explain m.spv --json").out.data;
    ck_assert_contains(text, "\"fallback\": true");
    ck_assert_contains(text, "\"steps\": []");
}

START_TEST(the_drawing_has_both_graphs_and_names_stay_text)
{
    write_assembly("b.spv", branching);
    test_require_tool("dot");
    shell(0, "spvcache explain b.spv --freeze --dot >b.dot");
    TestRun plain = shell(0, "dot -Tplain b.dot");
    ck_assert_str_eq(plain.err.data, "");
    ck_assert_int_eq(count_matches(plain.out.data, "\nnode before"), 4);
    ck_assert_int_eq(count_matches(plain.out.data, "\nnode "), 5);
    ck_assert_int_eq(count_matches(plain.out.data, "\nedge before"), 4);
    ck_assert_int_eq(count_matches(plain.out.data, " dashed "), 1);
    shell(0, "dot -Tsvg b.dot | python3 -c \"import sys, xml.etree.ElementTree as tree\n"
             "texts = [e.text or '' for e in tree.parse(sys.stdin).iter()]\n"
             "assert '-7' in texts and 'default' in texts\n"
             "assert sum(t.endswith(sys.argv[1]) for t in texts) == 2\" "
             "'a\"];x[label=\"\\N &lt; \\x1b[2J \\xff\\'");

    ck_assert_contains(shell(0, "spvcache explain b.spv").out.data, "\\x1b[2J \\xff");
    assert_json("b.spv", "c = j['constants'][0]\n"
                         "assert c['default'] == '-3' and c['name_hex'].endswith('ff5c')");
}

START_TEST(bad_input_and_wrong_usage_are_named)
{
    shell(0, "head -c 100 a.spv >cut.spv; : >empty.spv");
    ck_assert_contains(shell(1, "spvcache explain cut.spv").err.data, "cut short");
    ck_assert_contains(shell(1, "spvcache explain empty.spv --dot").err.data, "empty");
    ck_assert_contains(shell(1, "spvcache explain empty.spv").err.data, "empty");
    ck_assert_contains(shell(1, "spvcache explain none.spv --json").out.data, "\"invalid\"");
    ck_assert_contains(shell(1, "spvcache explain a.spv --entry x").err.data, "no entry point");
    ck_assert_contains(shell(0, "spvcache explain a.spv --spec 5=1").err.data, "lacks: 5");
    ck_assert_contains(shell(2, "spvcache explain").err.data, "no input");
    ck_assert_contains(shell(2, "spvcache explain a.spv a.spv").err.data, "one input");
    ck_assert_contains(shell(2, "spvcache explain a.spv --dot --json").err.data, "not both");
    ck_assert_contains(shell(2, "spvcache explain a.spv --skip x").err.data, "unknown pass");
}

START_TEST(asking_the_cache_changes_nothing)
{
    assert_cache("a.spv", "unknown");
    shell(0, "test ! -e $SPVCACHE_SOCKET");
    shell(0, "spvcache get " VARIANTS " -o v.spv --spec 3=2 --spec 1=5 --freeze --entry main");
    assert_cache("a.spv", "miss");
    assert_cache(VARIANTS, "other_options");
    assert_cache(VARIANTS " --spec 1=5 --spec 3=2.0 --entry main --freeze", "hit");
    ck_assert_int_eq(statistic("hits"), 0);
    ck_assert_int_eq(statistic("misses"), 1);

    shell(0, "spvcache get a.spv -o b.spv");
    ck_assert_contains(shell(0, "spvcache explain a.spv").out.data, "\ncache   cached\n");
    shell(0, "spvcache deny add b.spv --note 'black lakes' >denied");
    assert_json("b.spv", "assert (j['cache'], j['cache_detail']) == ('denied', 'black lakes')\n"
                         "assert j['hash'] == open('denied').read().split()[1]");
}

/* The broken daemon cannot finish this job, so the real one's entry stays outdated. */
START_TEST(another_optimizers_entry_is_outdated)
{
    shell(0, "spvcache get " VARIANTS " -o v.spv --spec 2=0x0DEAD003; spvcache stop\n" BROKEN
             " get a.spv -o b.spv");
    assert_cache(VARIANTS " --spec 2=0x0DEAD003", "outdated");
}

START_TEST(a_job_that_crashed_the_workers_is_not_tried)
{
    mark_shader("0x0DEAD001");
    shell(0, "ulimit -c 0; " BROKEN " get m.spv -o out.spv");
    const char *json = shell(0, BROKEN " explain m.spv --json").out.data;
    ck_assert_contains(json, "\"cache\": \"failed\"");
    ck_assert_contains(json, "\"reason\": \"the optimizer crashed");
    ck_assert_contains(shell(0, BROKEN " explain m.spv --dot").out.data, "after (unchanged)");
}

TCase *explain_case(void)
{
    TCase *tests = cli_daemon_case("explain");
    tcase_add_loop_test(tests, the_counts_agree_with_a_disassembler, 0, TEST_COUNT(jobs));
    tcase_add_test(tests, each_change_is_put_down_to_its_pass);
    tcase_add_test(tests, constants_are_listed_as_spec_takes_them);
    tcase_add_test(tests, the_reason_for_leaving_a_module_alone_is_given);
    tcase_add_test(tests, the_drawing_has_both_graphs_and_names_stay_text);
    tcase_add_test(tests, bad_input_and_wrong_usage_are_named);
    tcase_add_test(tests, asking_the_cache_changes_nothing);
    tcase_add_test(tests, another_optimizers_entry_is_outdated);
    tcase_add_test(tests, a_job_that_crashed_the_workers_is_not_tried);
    return tests;
}
