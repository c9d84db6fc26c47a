#include "base/file.h"
#include "tests/base/cases.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void enter_new_folder(void)
{
    ck_assert_int_eq(chdir(test_temp_dir()), 0);
    umask(022);
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    ck_assert_int_eq(lstat(path, &status), 0);
    return status.st_mode;
}

static size_t file_count(void)
{
    return test_find_files(".", "").count;
}

static int replace(int folder, const char *path, int flags)
{
    const struct iovec parts[] = {{"new ", 4}, {"text", 4}};
    return file_replace(folder, path, 0666, flags, parts, 2);
}

START_TEST(folders_are_made_with_their_parents)
{
    ck_assert_int_eq(file_make_folders("a//b/c/", 0700), 0);
    ck_assert_int_eq(file_make_folders("a/b/c", 0777), 0);
    ck_assert_uint_eq(mode_of("a"), S_IFDIR | 0700);
    ck_assert_uint_eq(mode_of("a/b/c"), S_IFDIR | 0700);
    ck_assert_int_eq(file_make_parents("d/file", 0777), 0);
    ck_assert_uint_eq(mode_of("d"), S_IFDIR | 0755);
    ck_assert_int_eq(file_make_parents("file", 0777), 0);
    ck_assert(!test_file_exists("d/file") && !test_file_exists("file"));
}
END_TEST

START_TEST(a_folder_that_cannot_be_made_says_why)
{
    test_write_text("file", "");
    ck_assert_int_eq(file_make_folders("file", 0777), ENOTDIR);
    ck_assert_int_eq(file_make_folders("file/below", 0777), ENOTDIR);
    ck_assert_int_eq(file_make_folders("", 0777), ENOENT);
    ck_assert_int_eq(file_make_folders(test_format("%0*d", PATH_MAX, 0), 0777), ENAMETOOLONG);
}
END_TEST

START_TEST(a_link_is_replaced_and_not_followed)
{
    test_write_text("other", "old");
    ck_assert_int_eq(file_make_folders("a/b", 0777), 0);
    ck_assert_int_eq(symlink("../../other", "a/b/file"), 0);
    ck_assert_int_eq(replace(open("a", O_RDONLY), "b/file", FILE_SYNC), 0);
    ck_assert_uint_eq(mode_of("a/b/file"), S_IFREG | 0644);
    ck_assert_str_eq(test_read_file("a/b/file").data, "new text");
    ck_assert_str_eq(test_read_file("other").data, "old");
    ck_assert_uint_eq(file_count(), 2);
}
END_TEST

START_TEST(a_failed_write_leaves_the_old_file_alone)
{
    test_write_text("file", "old");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){6, before.rlim_max});
    int error = replace(AT_FDCWD, "file", 0);
    setrlimit(RLIMIT_FSIZE, &before);
    ck_assert_int_eq(error, EFBIG);
    ck_assert_int_eq(replace(AT_FDCWD, "missing/file", 0), ENOENT);
    ck_assert_str_eq(test_read_file("file").data, "old");
    ck_assert_uint_eq(file_count(), 1);
}
END_TEST

START_TEST(two_drafts_do_not_meet)
{
    FileDraft draft;
    ck_assert_int_eq(file_draft_open(&draft, AT_FDCWD, "file", 0600, 0), 0);
    ck_assert_int_eq(file_write(draft.fd, "slow", 4), 0);
    ck_assert_int_eq(replace(AT_FDCWD, "file", 0), 0);
    ck_assert_str_eq(test_read_file("file").data, "new text");
    ck_assert_int_eq(file_draft_close(&draft, 0), 0);
    ck_assert_str_eq(test_read_file("file").data, "slow");
}
END_TEST

START_TEST(the_only_writer_removes_what_a_crash_left)
{
    FileDraft abandoned;
    ck_assert_int_eq(file_draft_open(&abandoned, AT_FDCWD, "one", 0600, FILE_ONLY_WRITER), 0);
    ck_assert_int_eq(replace(AT_FDCWD, "two", FILE_ONLY_WRITER), 0);
    ck_assert_uint_eq(file_count(), 1);
}
END_TEST

TCase *file_case(void)
{
    TCase *tcase = test_case("file");
    tcase_add_checked_fixture(tcase, enter_new_folder, NULL);
    tcase_add_test(tcase, folders_are_made_with_their_parents);
    tcase_add_test(tcase, a_folder_that_cannot_be_made_says_why);
    tcase_add_test(tcase, a_link_is_replaced_and_not_followed);
    tcase_add_test(tcase, a_failed_write_leaves_the_old_file_alone);
    tcase_add_test(tcase, two_drafts_do_not_meet);
    tcase_add_test(tcase, the_only_writer_removes_what_a_crash_left);
    return tcase;
}
