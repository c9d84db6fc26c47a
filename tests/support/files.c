/* Temporary folders and whole files. */
#include "tests/support/support.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *test_temp_dir(void)
{
    const char *scratch = getenv("TMPDIR");
    char *path = test_format("%s/XXXXXX", scratch ? scratch : "/tmp");
    ck_assert_msg(mkdtemp(path), "cannot make %s: %s", path, strerror(errno));
    return path;
}

const char *test_temp_path(const char *name)
{
    return test_format("%s/%s", test_temp_dir(), name);
}

const char *test_built(const char *name)
{
    const char *build = getenv("SPVCACHE_BUILD");
    const char *path = test_format("%s/%s", build ? build : "build", name);
    ck_assert_msg(test_file_exists(path), "%s has not been built", path);
    if (path[0] == '/')
        return path;
    char here[PATH_MAX];
    ck_assert_ptr_nonnull(getcwd(here, sizeof here));
    return test_format("%s/%s", here, path);
}

bool test_file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

TestBytes test_read_file(const char *path)
{
    FILE *file = fopen(path, "rbe");
    struct stat info;
    if (!file || fstat(fileno(file), &info) != 0)
        ck_abort_msg("cannot read %s: %s", path, strerror(errno));
    TestBytes bytes = {test_alloc((size_t)info.st_size + 1), (size_t)info.st_size};
    if (fread(bytes.data, 1, bytes.size, file) != bytes.size)
        ck_abort_msg("cannot read all of %s", path);
    fclose(file);
    return bytes;
}

void test_write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wbe");
    ck_assert_msg(file, "cannot write %s: %s", path, strerror(errno));
    if (size > 0)
        ck_assert_uint_eq(fwrite(data, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
}

void test_write_text(const char *path, const char *text)
{
    test_write_file(path, text, strlen(text));
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

static void append_path(TestPaths *list, const char *path)
{
    bool full = (list->count & (list->count - 1)) == 0;
    if (full) {
        const char **grown = test_alloc((2 * list->count + 1) * sizeof *grown);
        if (list->count > 0)
            memcpy(grown, list->paths, list->count * sizeof *grown);
        list->paths = grown;
    }
    list->paths[list->count++] = test_format("%s", path);
}

TestPaths test_find_files(const char *folder, const char *suffix)
{
    TestPaths found = {0};
    char *roots[] = {test_format("%s", folder), NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL, compare_names);
    if (!walk)
        return found;
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_F && ends_with(entry->fts_name, suffix))
            append_path(&found, entry->fts_path);
    }
    fts_close(walk);
    return found;
}
