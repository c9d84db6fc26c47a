/* Shows that each kind of expectation can hold and can fail. */
#include "tests/passes/passes.h"

static const char before[] = "%1 = OpLoad %uint %p\n"
                             "%2 = OpLoad %uint %q\n"
                             "OpBranchConditional %2 %3 %3\n";
static const char after[] = "%7 = OpLoad %uint %p\n"
                            "%8 = OpLoad %uint %q\n"
                            "%9 = OpIAdd %uint %8 %8\n"
                            "OpBranch %3\n";
static const char renumbered[] = "%5 = OpLoad %uint %p\n"
                                 "%4 = OpLoad %uint %q\n"
                                 "OpBranchConditional %4 %1 %1\n";
static const char rewired[] = "%1 = OpLoad %uint %p\n"
                              "%2 = OpLoad %uint %q\n"
                              "OpBranchConditional %1 %3 %3\n";

static const struct {
    const char *directives;
    const char *output;
    bool met;
} examples[] = {
    {"; @count 2 OpLoad", after, true},
    {"; @count 1 OpLoad", after, false},
    {"; @count 3 OpLoad", after, false},
    {"; @count <=3 OpLoad", after, true},
    {"; @count <=1 OpLoad", after, false},
    {"; @removes OpBranchConditional", after, true},
    {"; @removes OpLoad", after, false},
    {"; @removes OpBranch", renumbered, false},
    {"// @keeps OpLoad", after, true},
    {"// @keeps OpBranchConditional", after, false},
    {"; @always OpStore", after, false},
    {"; @forbid OpStore", after, true},
    {"; @forbid OpIAdd|OpISub", after, false},
    {"; @check $x = OpLoad\n; @check OpIAdd %uint $x $x", after, true},
    {"; @check $x = OpLoad %uint %p\n; @check OpIAdd %uint $x", after, false},
    {"; @check $x = OpIAdd %uint $x", after, false},
    {"; @check OpIAdd\n; @check OpLoad", after, false},
    {"; @nothing", renumbered, true},
    {"; @nothing", rewired, false},
};

START_TEST(expectation_is_judged)
{
    const char *path = test_temp_path("case.spvasm");
    test_write_text(path, examples[_i].directives);
    Case test = case_read(path);
    const char *unmet =
        case_unmet_by_pass(&test, lines_split(before), lines_split(examples[_i].output));
    ck_assert_msg(!unmet == examples[_i].met, "misjudged: %s", examples[_i].directives);
}
END_TEST

TCase *harness_case(void)
{
    TCase *tcase = test_case("harness");
    tcase_add_loop_test(tcase, expectation_is_judged, 0, TEST_COUNT(examples));
    return tcase;
}
