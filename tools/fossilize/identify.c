/* Tells an archive from other files, above all from Mesa's cache, which has the same header. */
#include "tools/common/path.h"
#include "tools/fossilize/format.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define DESCRIBE(problem, ...) snprintf((problem)->message, sizeof(problem)->message, __VA_ARGS__)

/*
 * Mesa names its entries by SHA-1, where Fossilize has zeros and a small tag. Asking for many other
 * digits keeps an archive whose first name is damaged from passing for Mesa's.
 */
static bool is_sha1(const uint8_t *name)
{
    int not_zero = 0;
    for (int i = 0; i < FOZ_NAME_SIZE; i++) {
        uint64_t digit = 0;
        if (!foz_parse_hex(name + i, 1, &digit))
            return false;
        not_zero += i < FOZ_TAG_DIGITS && digit != 0;
    }
    return not_zero >= FOZ_TAG_DIGITS / 3;
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* True if `path` ends in `end`, and a file exists that has `other_end` in its place. */
static bool has_sibling(const char *path, const char *end, const char *other_end)
{
    char sibling[PATH_MAX + 8];
    if (!ends_with(path, end))
        return false;
    snprintf(sibling, sizeof sibling, "%.*s%s", (int)(strlen(path) - strlen(end)), path, other_end);
    return access(sibling, F_OK) == 0;
}

/* A cache without entries is known only by its pair. */
static bool is_mesa_cache(const uint8_t *start, size_t size, const char *path)
{
    if (size >= FOZ_FILE_HEADER_SIZE + FOZ_NAME_SIZE)
        return is_sha1(start + FOZ_FILE_HEADER_SIZE);
    return has_sibling(path, ".foz", "_idx.foz") || has_sibling(path, "_idx.foz", ".foz");
}

FozKind foz_identify(int fd, const char *path, FozProblem *problem)
{
    uint8_t start[FOZ_FILE_HEADER_SIZE + FOZ_NAME_SIZE] = {0};
    ssize_t size = foz_read(fd, start, sizeof start, 0);
    *problem = (FozProblem){.cause = FOZ_DAMAGED};
    if (size < 0) {
        char buffer[100];
        problem->cause = FOZ_SYSTEM;
        DESCRIBE(problem, "%s", strerror_r(errno, buffer, sizeof buffer));
        return FOZ_UNREADABLE;
    }
    if (size == 0)
        return FOZ_EMPTY_FILE;
    if (memcmp(start, FOZ_MAGIC, FOZ_FILE_HEADER_SIZE - 1) != 0) {
        DESCRIBE(problem, "not a Fossilize archive");
        return FOZ_OTHER_FILE;
    }
    if (size < FOZ_FILE_HEADER_SIZE) {
        problem->cause = FOZ_CUT_OFF;
        DESCRIBE(problem, "a Fossilize archive that is cut off inside its header");
        return FOZ_UNREADABLE;
    }
    if (is_mesa_cache(start, (size_t)size, path)) {
        DESCRIBE(problem, "%sMesa's own shader cache, which holds driver code and no SPIR-V",
                 ends_with(path, "_idx.foz") ? "the index of " : "");
        return FOZ_MESA_CACHE;
    }
    int version = start[FOZ_FILE_HEADER_SIZE - 1];
    if (version < FOZ_OLDEST_VERSION || version > FOZ_NEWEST_VERSION) {
        DESCRIBE(problem, "a Fossilize archive of version %d; only %d and %d can be read", version,
                 FOZ_OLDEST_VERSION, FOZ_NEWEST_VERSION);
        return FOZ_UNREADABLE;
    }
    return FOZ_ARCHIVE;
}

bool foz_has_archive_name(const char *path)
{
    const char *suffix = strrchr(path_name(path), '.');
    return suffix && strcasecmp(suffix, ".foz") == 0;
}
