/* Frames against their bytes as docs/formats.md gives them. These bytes must never change. */
#include "tests/protocol/cases.h"

#include <stdlib.h>
#include <string.h>

#define NO_TICKET "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"

static const char request_bytes[] = "SPVC\1\1\0\0\7\0\0\0\x2c\0\0\0"
                                    "\x28\0\0\0\2\1\4\0\3\0\0\0" NO_TICKET "optgame\0\0\0\0\0code";

static const char result_bytes[] = "SPVC\1\x81\0\0\7\0\0\0\x2c\0\0\0"
                                   "\x28\0\0\0\0\1\3\0\1\0\0\0\2\0\0\0"
                                   "0123456789abcdef\4\0\0\0why\0code";

static ProtocolBytes body_of(ProtocolBytes frame)
{
    return (ProtocolBytes){(const char *)frame.data + PROTOCOL_HEADER_SIZE,
                           frame.size - PROTOCOL_HEADER_SIZE};
}

START_TEST(request_has_the_documented_bytes)
{
    ProtocolRequest request = {.flags = PROTOCOL_NO_CODE,
                               .priority = PROTOCOL_WARM_UP,
                               .options = LITERAL("opt"),
                               .application = LITERAL("game"),
                               .code = LITERAL("code")};
    uint8_t out[PROTOCOL_SMALL_BUFFER];
    memset(out, 0xee, sizeof out);
    protocol_encode_request(out, 7, &request);
    ck_assert_uint_eq(protocol_request_size(&request), LITERAL(request_bytes).size - 4);
    ck_assert_mem_eq(out, request_bytes, protocol_request_size(&request));

    ProtocolRequest decoded;
    ck_assert_int_eq(protocol_decode_request(body_of(LITERAL(request_bytes)), &decoded), 0);
    ck_assert(decoded.flags == request.flags && decoded.priority == request.priority);
    ck_assert(!protocol_has_ticket(&decoded.ticket));
    assert_bytes(decoded.options, request.options);
    assert_bytes(decoded.application, request.application);
    assert_bytes(decoded.code, request.code);
}
END_TEST

START_TEST(warm_up_follows_the_name_and_padding_is_not_taken_for_it)
{
    ProtocolRequest request = {.application = {"12345678", _i}};
    for (request.warm_up = 0; request.warm_up <= 0x0102; request.warm_up += 0x0102) {
        uint8_t out[PROTOCOL_SMALL_BUFFER];
        protocol_encode_request(out, 7, &request);
        ck_assert(!request.warm_up || !memcmp(out + 44 + _i, "\2\1\0\0\0\0\0", 8));
        ProtocolBytes frame = {out, protocol_request_size(&request)};
        ProtocolRequest decoded;
        ck_assert_int_eq(protocol_decode_request(body_of(frame), &decoded), 0);
        ck_assert_uint_eq(decoded.warm_up, request.warm_up);
    }
}
END_TEST

START_TEST(result_has_the_documented_bytes)
{
    ProtocolResult result = {.flags = PROTOCOL_HIT,
                             .output_size = 4,
                             .nanoseconds = 0x200000001,
                             .reason = LITERAL("why"),
                             .code = LITERAL("code")};
    memcpy(result.ticket.bytes, "0123456789abcdef", PROTOCOL_TICKET_SIZE);
    uint8_t out[PROTOCOL_SMALL_BUFFER];
    memset(out, 0xee, sizeof out);
    size_t size = protocol_encode_result(out, 7, &result);
    ck_assert_uint_eq(size, LITERAL(result_bytes).size - 4);
    ck_assert_mem_eq(out, result_bytes, size);

    ProtocolResult decoded;
    ck_assert(protocol_decode_result(body_of(LITERAL(result_bytes)), &decoded));
    ck_assert(decoded.status == PROTOCOL_OPTIMIZED && decoded.flags == PROTOCOL_HIT);
    ck_assert_uint_eq(decoded.nanoseconds, result.nanoseconds);
    ck_assert_mem_eq(&decoded.ticket, &result.ticket, PROTOCOL_TICKET_SIZE);
    assert_bytes(decoded.reason, result.reason);
    assert_bytes(decoded.code, result.code);
}
END_TEST

/* With a reason of each length, so that the number meets every amount of padding. */
START_TEST(the_reasons_number_follows_its_words)
{
    enum { WORDS_OFFSET = PROTOCOL_HEADER_SIZE + 36 };
    ProtocolResult result = {
        .status = PROTOCOL_UNCHANGED, .reason_code = REASON_CRASH, .reason = {"12345678", _i}};
    uint8_t out[PROTOCOL_SMALL_BUFFER];
    ProtocolBytes body = body_of((ProtocolBytes){out, protocol_encode_result(out, 7, &result)});
    ck_assert_uint_eq(out[WORDS_OFFSET + _i], 12);
    ProtocolResult decoded;
    ck_assert(protocol_decode_result(body, &decoded) && decoded.reason_code == REASON_CRASH);
    assert_bytes(decoded.reason, result.reason);
    out[WORDS_OFFSET + _i] = REASON_COUNT;
    ck_assert(protocol_decode_result(body, &decoded) && decoded.reason_code == REASON_OTHER);
}
END_TEST

START_TEST(a_reason_that_reaches_the_code_has_no_number)
{
    static const char body[] = "\x28\0\0\0\0\0\4\0\0\0\0\0\0\0\0\0" NO_TICKET "\4\0\0\0fourcode";
    ProtocolResult decoded;
    ck_assert(protocol_decode_result(LITERAL(body), &decoded));
    ck_assert_uint_eq(decoded.reason_code, REASON_NONE);
    assert_bytes(decoded.code, LITERAL("code"));
}
END_TEST

static const struct {
    char bytes[PROTOCOL_HEADER_SIZE + 1];
    ProtocolError error;
} headers[] = {
    {"SPVC\1\2\0\0\1\0\0\0\0\0\x20\4", PROTOCOL_OK},
    {"SPVC\1\2\0\0\1\0\0\0\1\0\x20\4", PROTOCOL_TOO_LARGE},
    {"SPVC\2\2\0\0\1\0\0\0\0\0\0\0", PROTOCOL_BAD_VERSION},
    {"GET / HTTP/1.1\r\n", PROTOCOL_BAD_MAGIC},
};

START_TEST(header_is_checked)
{
    ProtocolHeader header;
    ck_assert_int_eq(protocol_decode_header((const uint8_t *)headers[_i].bytes, &header),
                     headers[_i].error);
}
END_TEST

static const struct {
    size_t offset; /* in the body */
    char value;
    ProtocolError error;
} damage[] = {
    {0, 0, PROTOCOL_MALFORMED},   /* the code's offset is inside itself */
    {0, 32, PROTOCOL_MALFORMED},  /* or inside the application's name */
    {0, 45, PROTOCOL_MALFORMED},  /* or past the end */
    {11, -1, PROTOCOL_MALFORMED}, /* options longer than the body */
    {12, 1, PROTOCOL_MALFORMED},  /* a ticket as well as code */
    {4, 4, PROTOCOL_UNSUPPORTED}, /* a flag from the future */
    {5, 2, PROTOCOL_UNSUPPORTED}, /* a priority from the future */
    {39, 1, PROTOCOL_OK},         /* more before the code is allowed */
};

START_TEST(damaged_request_is_refused)
{
    ProtocolBytes body = body_of(LITERAL(request_bytes));
    char *copy = memcpy(test_alloc(body.size), body.data, body.size);
    copy[damage[_i].offset] = damage[_i].value;
    ProtocolRequest request;
    ck_assert_int_eq(protocol_decode_request((ProtocolBytes){copy, body.size}, &request),
                     damage[_i].error);
}
END_TEST

START_TEST(body_cut_before_its_code_is_refused)
{
    /* On the heap and of exactly that size, so that the sanitizer sees a read past the end. */
    size_t size = (size_t)_i;
    char *cut = malloc(size);
    ck_assert_ptr_nonnull(cut);
    ProtocolRequest request;
    memcpy(cut, request_bytes + PROTOCOL_HEADER_SIZE, size);
    ProtocolError error = protocol_decode_request((ProtocolBytes){cut, size}, &request);
    ProtocolResult result;
    memcpy(cut, result_bytes + PROTOCOL_HEADER_SIZE, size);
    bool decoded = protocol_decode_result((ProtocolBytes){cut, size}, &result);
    free(cut);
    ck_assert_int_eq(error, PROTOCOL_MALFORMED);
    ck_assert(!decoded);
}
END_TEST

START_TEST(long_text_is_cut_between_characters)
{
    char *text = test_alloc(1000);
    for (int i = 0; i < 400; i++) {
        memcpy(text + 2 * i, "\xc3\xa9", 2);
    }
    uint8_t out[PROTOCOL_SMALL_BUFFER];
    size_t size = protocol_encode_error(out, 1, PROTOCOL_DENIED, text);
    ProtocolError error;
    ProtocolBytes message;
    ck_assert(protocol_decode_error(body_of((ProtocolBytes){out, size}), &error, &message));
    ck_assert_int_eq(error, PROTOCOL_DENIED);
    assert_bytes(message, ((ProtocolBytes){text, PROTOCOL_MAX_TEXT - 1}));
}
END_TEST

START_TEST(statistics_skip_unknown_kinds)
{
    static const char bytes[] = "\0\0\4\0\x08\0\0\0hits\5\0\0\0\0\0\0\0"
                                "\x09\0\1\0\2\0\0\0xyz"
                                "\1\0\1\0\2\0\0\0vok";
    ProtocolBytes body = LITERAL(bytes);
    ProtocolStat stat;
    uint8_t out[PROTOCOL_SMALL_BUFFER];
    ck_assert(protocol_next_stat(&body, &stat) && !stat.is_text && stat.number == 5);
    ck_assert_uint_eq(protocol_encode_stat(out, &stat), 20);
    ck_assert_mem_eq(out, bytes, 20);
    ck_assert(protocol_next_stat(&body, &stat) && stat.is_text);
    assert_bytes(stat.name, LITERAL("v"));
    assert_bytes(stat.text, LITERAL("ok"));
    ck_assert(!protocol_next_stat(&body, &stat) && body.size == 0);

    ProtocolBytes cut = {bytes, 19};
    ck_assert(!protocol_next_stat(&cut, &stat) && cut.size > 0);
}
END_TEST

TCase *frames_case(void)
{
    TCase *tests = test_case("frames");
    tcase_add_test(tests, request_has_the_documented_bytes);
    tcase_add_loop_test(tests, warm_up_follows_the_name_and_padding_is_not_taken_for_it, 0, 8);
    tcase_add_test(tests, result_has_the_documented_bytes);
    tcase_add_loop_test(tests, the_reasons_number_follows_its_words, 0, 9);
    tcase_add_test(tests, a_reason_that_reaches_the_code_has_no_number);
    tcase_add_loop_test(tests, header_is_checked, 0, TEST_COUNT(headers));
    tcase_add_loop_test(tests, damaged_request_is_refused, 0, TEST_COUNT(damage));
    tcase_add_loop_test(tests, body_cut_before_its_code_is_refused, 1, 40);
    tcase_add_test(tests, long_text_is_cut_between_characters);
    tcase_add_test(tests, statistics_skip_unknown_kinds);
    return tests;
}
