/* Sizes and times. */
#include "tests/settings/cases.h"

#include "settings/units.h"

typedef struct Spelled {
    const char *text;
    uint64_t value;
} Spelled;

START_TEST(sizes_take_every_usual_spelling)
{
    static const Spelled sizes[] = {
        {"0", 0},
        {"1536", 1536},
        {"12 B", 12},
        {"1.5k", 1536},
        {".5 KiB", 512},
        {"500mb", 524288000},
        {"500Mi", 524288000},
        {" 1 G\t", 1073741824},
        {"1GiB", 1073741824},
        {"2 Gigabytes", 2147483648},
        {"1 TB", 1099511627776},
        {"1e9", 1000000000},
        {"+2M", 2097152},
        {"0x100000", 1048576},
    };
    for (int i = 0; i < TEST_COUNT(sizes); i++) {
        uint64_t bytes = 1;
        ck_assert_msg(units_parse_size(sizes[i].text, &bytes), "%s", sizes[i].text);
        ck_assert_uint_eq(bytes, sizes[i].value);
        ck_assert(units_parse_size(units_format_size(bytes).text, &bytes));
        ck_assert_uint_eq(bytes, sizes[i].value);
    }
    ck_assert_str_eq(units_format_size(3 << 29).text, "1536M");
}

START_TEST(times_take_every_usual_spelling)
{
    static const Spelled times[] = {
        {"2", 2000},
        {"0.001", 1},
        {"1.001", 1001},
        {"4.35s", 4350},
        {"250ms", 250},
        {"1e-2", 10},
        {"5m", 300000},
        {"5 Min", 300000},
        {"1.5 hours", 5400000},
        {"1h30m", 5400000},
        {"1 h 30 min 1 s", 5401000},
        {"30D", 2592000000},
        {"2 weeks", 1209600000},
        {"1mo", 2592000000},
        {"1y", 31536000000},
    };
    for (int i = 0; i < TEST_COUNT(times); i++) {
        uint64_t ms = 0;
        ck_assert_msg(units_parse_time(times[i].text, UNITS_SECONDS, &ms), "%s", times[i].text);
        ck_assert_uint_eq(ms, times[i].value);
        ck_assert(units_parse_time(units_format_time(ms).text, UNITS_NEEDED, &ms));
        ck_assert_uint_eq(ms, times[i].value);
    }
    ck_assert_str_eq(units_format_time(5400000).text, "90min");
}

START_TEST(anything_else_is_refused)
{
    static const char *const texts[] = {
        "",
        " ",
        ".",
        "m",
        "-1",
        "-1m",
        "nan",
        "inf",
        "1,5m",
        "1.2.3",
        "1 2",
        "1m 2",
        "1m1m",
        "1x",
        "1e30",
        "1m!",
        "99999999999999999999",
        "1 mmmmmmmmmmmmmmmmmmmmmmmm",
        "1s1h",
        "1k1g",
        "1m-1s",
    };
    uint64_t value = 7;
    for (int i = 0; i < TEST_COUNT(texts); i++)
        ck_assert_msg(!units_parse_size(texts[i], &value) &&
                          !units_parse_time(texts[i], UNITS_SECONDS, &value),
                      "%s", texts[i]);
    ck_assert(!units_parse_time("30", UNITS_NEEDED, &value));
    ck_assert_uint_eq(value, 7);
}

START_TEST(an_m_that_may_mean_months_is_ambiguous)
{
    static const char *const ambiguous[] = {"1M", "1.5 M", "1y6m", "2d 3M"};
    static const char *const clear[] = {"1m", "1MIN", "1Mo", "1MS", "1H30M", "2d 3m", "1y6mo"};
    for (int i = 0; i < TEST_COUNT(ambiguous); i++)
        ck_assert_msg(units_time_is_ambiguous(ambiguous[i]), "%s", ambiguous[i]);
    for (int i = 0; i < TEST_COUNT(clear); i++)
        ck_assert_msg(!units_time_is_ambiguous(clear[i]), "%s", clear[i]);
}

TCase *units_case(void)
{
    TCase *tests = test_case("units");
    tcase_add_test(tests, sizes_take_every_usual_spelling);
    tcase_add_test(tests, times_take_every_usual_spelling);
    tcase_add_test(tests, anything_else_is_refused);
    tcase_add_test(tests, an_m_that_may_mean_months_is_ambiguous);
    return tests;
}
