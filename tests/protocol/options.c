/* Options are part of stored keys, so each set of them has one encoding, for ever. */
#include "tests/protocol/cases.h"

#include <string.h>

static const char everything[] = "\1\0\0\0\4\0\0\0\5\0\0\0"
                                 "\2\0\0\0\4\0\0\0\x20\0\0\0"
                                 "\3\0\0\0\5\0\0\0main\0"
                                 "\4\0\0\0\2\0\0\0p\0"
                                 "\5\0\0\0\2\0\0\0s\0"
                                 "\6\0\0\0\x20\0\0\0"
                                 "\2\0\0\0\4\0\0\0\1\0\0\0\0\0\0\0"
                                 "\x09\0\0\0\x08\0\0\0\0\0\0\0\0\0\0\x80";

static ProtocolBytes encode(const ProtocolOptions *options)
{
    size_t size = protocol_options_size(options);
    uint8_t *out = test_alloc(size);
    protocol_encode_options(out, options);
    return (ProtocolBytes){out, size};
}

START_TEST(options_have_the_documented_bytes)
{
    ProtocolSpec specs[] = {{9, 8, UINT64_C(1) << 63}, {2, 4, 1}};
    protocol_sort_specs(specs, 2);
    ProtocolOptions options = {.flags = PROTOCOL_STRIP_DEBUG | PROTOCOL_FREEZE,
                               .stage = 0x20,
                               .entry = "main",
                               .passes = "p",
                               .skip = "s",
                               .specs = specs,
                               .spec_count = 2};
    assert_bytes(encode(&options), LITERAL(everything));
}
END_TEST

START_TEST(defaults_take_no_bytes)
{
    ck_assert_uint_eq(protocol_options_size(&(ProtocolOptions){.passes = "", .entry = ""}), 0);
}
END_TEST

START_TEST(only_the_canonical_encoding_decodes)
{
    static const uint8_t values[] = {0, 1, 2, 3, 4, 6, 7, 9, 16, 0xff};
    uint8_t bytes[sizeof everything - 1];
    ProtocolSpec *specs = test_alloc(sizeof bytes);
    int accepted = 0;
    int refused = 0;
    for (size_t at = 0; at < sizeof bytes; at++) {
        for (int i = 0; i < TEST_COUNT(values); i++) {
            memcpy(bytes, everything, sizeof bytes);
            bytes[at] = values[i];
            ProtocolBytes changed = {bytes, i % 2 ? sizeof bytes : at + 1};
            ProtocolOptions options;
            if (protocol_decode_options(changed, &options, specs) != PROTOCOL_OK) {
                refused++;
                continue;
            }
            accepted++;
            assert_bytes(encode(&options), changed);
        }
    }
    ck_assert(accepted > 100 && refused > 100);
}
END_TEST

static ProtocolError decode_specs(ProtocolSpec first, ProtocolSpec second)
{
    ProtocolOptions options = {.specs = (ProtocolSpec[]){first, second}, .spec_count = 2};
    return protocol_decode_options(encode(&options), &options, NULL);
}

START_TEST(specialization_values_are_checked)
{
    ProtocolSpec first = {1, 4, 0};
    ck_assert_int_eq(decode_specs(first, (ProtocolSpec){UINT32_MAX, 1, 255}), PROTOCOL_OK);
    ck_assert_int_eq(decode_specs(first, (ProtocolSpec){2, 1, 256}), PROTOCOL_MALFORMED);
    ck_assert_int_eq(decode_specs(first, (ProtocolSpec){2, 3, 0}), PROTOCOL_MALFORMED);
    ck_assert_int_eq(decode_specs(first, (ProtocolSpec){1, 4, 0}), PROTOCOL_MALFORMED);
    ck_assert_int_eq(decode_specs(first, (ProtocolSpec){0, 4, 0}), PROTOCOL_MALFORMED);
}
END_TEST

START_TEST(unknown_option_is_never_ignored)
{
    ProtocolOptions options;
    ck_assert_int_eq(protocol_decode_options(LITERAL("\7\0\0\0\1\0\0\0x"), &options, NULL),
                     PROTOCOL_UNSUPPORTED);
}
END_TEST

TCase *options_case(void)
{
    TCase *tests = test_case("options");
    tcase_add_test(tests, options_have_the_documented_bytes);
    tcase_add_test(tests, defaults_take_no_bytes);
    tcase_add_test(tests, only_the_canonical_encoding_decodes);
    tcase_add_test(tests, specialization_values_are_checked);
    tcase_add_test(tests, unknown_option_is_never_ignored);
    return tests;
}
