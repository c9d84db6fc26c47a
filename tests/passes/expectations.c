/* Judges a listing by a case's expectations. */
#include "tests/passes/passes.h"

#include <stdlib.h>
#include <string.h>

typedef bool Predicate(const char *value, Lines input, Lines output);

static bool has_count(const char *value, Lines input, Lines output)
{
    (void)input;
    bool at_most = strncmp(value, "<=", 2) == 0;
    char *pattern = NULL;
    size_t wanted = strtoul(value + (at_most ? 2 : 0), &pattern, 10);
    ck_assert_msg(*pattern == ' ', "@count needs a number and a pattern: %s", value);
    size_t count = lines_count(output, pattern + 1);
    return at_most ? count <= wanted : count == wanted;
}

static bool removes(const char *pattern, Lines input, Lines output)
{
    return lines_count(input, pattern) > 0 && lines_count(output, pattern) == 0;
}

static bool keeps(const char *pattern, Lines input, Lines output)
{
    size_t before = lines_count(input, pattern);
    return before > 0 && lines_count(output, pattern) == before;
}

static bool lacks(const char *pattern, Lines input, Lines output)
{
    (void)input;
    return lines_count(output, pattern) == 0;
}

static bool is_same(const char *value, Lines input, Lines output)
{
    (void)value;
    return strcmp(lines_renumbered(input), lines_renumbered(output)) == 0;
}

static const struct {
    const char *key;
    Predicate *holds;
    bool binds_pipeline;
} predicates[] = {
    {"count", has_count, false}, {"removes", removes, false}, {"keeps", keeps, false},
    {"nothing", is_same, false}, {"always", keeps, true},     {"forbid", lacks, true},
};

static const char *first_unmet(const Case *test, Lines input, Lines output, bool is_pipeline)
{
    for (int i = 0; i < TEST_COUNT(predicates); i++) {
        if (is_pipeline && !predicates[i].binds_pipeline)
            continue;
        Lines values = case_values(test, predicates[i].key);
        for (size_t v = 0; v < values.count; v++)
            if (!predicates[i].holds(values.items[v], input, output))
                return test_format("@%s %s", predicates[i].key, values.items[v]);
    }
    return NULL;
}

const char *case_unmet_by_pass(const Case *test, Lines input, Lines output)
{
    Lines checks = case_values(test, "check");
    size_t matched = lines_match_in_order(output, checks);
    if (matched < checks.count)
        return test_format("@check %s", checks.items[matched]);
    return first_unmet(test, input, output, false);
}

const char *case_unmet_by_pipeline(const Case *test, Lines input, Lines output)
{
    return first_unmet(test, input, output, true);
}
