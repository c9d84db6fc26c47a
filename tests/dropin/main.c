#include "tests/dropin/dropin.h"

void assert_refused(Refusal refusal)
{
    TestRun run = shell(1, refusal.command);
    ck_assert_contains(run.err.data, refusal.message);
    ck_assert_msg(!test_file_exists("x.spv"), "%s left an output", refusal.command);
}

void assert_both_refuse(const char *tool, Refusal refusal)
{
    assert_refused(
        (Refusal){test_format("spvcache-%s %s", tool, refusal.command), refusal.message});
    shell(1, test_format("spirv-%s %s", tool, refusal.command));
}

int main(void)
{
    return test_main("dropin", TEST_CASES(command_line_case(), edits_case(), validation_case(),
                                          reports_case(), public_lines_case(), interface_case(),
                                          reducer_case(), size_case()));
}
