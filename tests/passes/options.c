/* Turns a case's settings into options for the optimizer and for the device. */
#include "tests/passes/passes.h"

#include <stdlib.h>
#include <string.h>

static SpecValue parse_value(const char *text)
{
    char *end = NULL;
    SpecValue value = {.id = (uint32_t)strtoul(text, &end, 0), .size = 4};
    ck_assert_msg(*end == '=', "a constant needs ID=BITS: %s", text);
    value.bits = strtoull(end + 1, &end, 0);
    if (*end == '/')
        value.size = (uint32_t)strtoul(end + 1, NULL, 0);
    return value;
}

static uint32_t parse_flag(const char *name)
{
    if (strcmp(name, "for-size") == 0)
        return OPTIMIZE_FOR_SIZE;
    if (strcmp(name, "for-driver") == 0)
        return OPTIMIZE_FOR_DRIVER;
    if (strcmp(name, "freeze") == 0)
        return OPTIMIZE_FREEZE;
    if (strcmp(name, "strip-debug") == 0)
        return OPTIMIZE_STRIP_DEBUG;
    if (strcmp(name, "preserve-bindings") == 0)
        return OPTIMIZE_PRESERVE_BINDINGS;
    if (strcmp(name, "preserve-interface") == 0)
        return OPTIMIZE_PRESERVE_INTERFACE;
    ck_assert_str_eq(name, "keep-debug");
    return OPTIMIZE_KEEP_DEBUG;
}

OptimizeOptions case_pipeline_options(const Case *test)
{
    Lines values = case_values(test, "set");
    SpecValue *spec = test_alloc(values.count * sizeof *spec);
    for (size_t i = 0; i < values.count; i++)
        spec[i] = parse_value(values.items[i]);
    OptimizeOptions options = {.spec = spec, .spec_count = values.count};

    Lines flags = case_values(test, "flag");
    for (size_t i = 0; i < flags.count; i++)
        options.flags |= parse_flag(flags.items[i]);

    const char *entry = case_value(test, "entry", "");
    int length = (int)strcspn(entry, " ");
    options.entry = length ? test_format("%.*s", length, entry) : NULL;
    options.stage = (uint32_t)strtoul(entry + length, NULL, 0);
    return options;
}

VerifyOptions case_run_options(const Case *test)
{
    OptimizeOptions frozen = case_pipeline_options(test);
    Lines open = case_values(test, "spec");
    size_t count = open.count + frozen.spec_count;
    VerifyConstant *constants = test_alloc(count * sizeof *constants);
    for (size_t i = 0; i < count; i++) {
        SpecValue value = i < open.count ? parse_value(open.items[i]) : frozen.spec[i - open.count];
        constants[i] = (VerifyConstant){value.id, value.bits};
    }
    return (VerifyOptions){.entry = frozen.entry, .constants = constants, .constant_count = count};
}
