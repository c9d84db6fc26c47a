#include "base/text_file.h"
#include "tests/base/cases.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#define BYTES(text) text, sizeof(text) - 1

static const struct {
    const char *bytes;
    size_t size;
    const char *text; /* NULL if it is none */
} files[] = {
    {BYTES(""), ""},
    {BYTES("\xef\xbb\xbfg"), "g"},
    {BYTES("Latin-1 \xe9"), "Latin-1 \xe9"},
    {BYTES("\xff\xfe"), ""},
    {BYTES("\xff\xfeg\0\x3c\xd8\xae\xdf"), "g\U0001F3AE"},
    {BYTES("\xfe\xff\0g\x20\xac"), "g\u20ac"},
    {BYTES("g\0h\0"), NULL},
    {BYTES("\xff\xfeg\0h"), NULL},
    {BYTES("\xff\xfe\x3c\xd8g\0"), NULL},
    {BYTES("\xff\xfe\0\0g\0\0\0"), NULL},
};

START_TEST(a_file_gives_its_text_or_a_cause)
{
    const char *path = test_temp_path("file");
    test_write_file(path, files[_i].bytes, files[_i].size);
    const char *fault = "";
    char *text = text_file_read(path, files[_i].size, &fault);
    ck_assert_pstr_eq(text, files[_i].text);
    ck_assert_str_eq(fault, text ? "" : "it is not text in UTF-8 or UTF-16");
    free(text);
}
END_TEST

START_TEST(only_a_regular_file_within_the_limit_is_read)
{
    const char *path = test_temp_path("file");
    const char *fault = NULL;
    ck_assert(!text_file_read(path, 4, &fault) && errno == ENOENT);
    test_write_text(path, "12345");
    ck_assert(!text_file_read(path, 4, &fault) && errno == EFBIG);
    path = test_temp_path("pipe");
    ck_assert_int_eq(mkfifo(path, 0600), 0);
    ck_assert_ptr_null(text_file_read(path, 4, &fault));
    ck_assert_str_eq(fault, "it is not a regular file");
}
END_TEST

TCase *text_file_case(void)
{
    TCase *tcase = test_case("text_file");
    tcase_add_loop_test(tcase, a_file_gives_its_text_or_a_cause, 0, TEST_COUNT(files));
    tcase_add_test(tcase, only_a_regular_file_within_the_limit_is_read);
    return tcase;
}
