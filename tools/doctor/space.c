/* Whether the cache's disk suits it, and has room for it to reach its cap. */
#include "tools/common/text.h"
#include "tools/doctor/checks.h"

#include <errno.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>

/* A few commits' worth. */
enum { LEAST_FREE = 8 << 20 };

static bool is_remote(const struct statfs *disk)
{
    uint32_t type = (uint32_t)disk->f_type;
    return type == NFS_SUPER_MAGIC || type == CIFS_SUPER_MAGIC || type == SMB2_SUPER_MAGIC;
}

static void check_room(Findings *findings, uint64_t available, uint64_t size, uint64_t cap)
{
    uint64_t growth = cap > size ? cap - size : 0;
    if (available < LEAST_FREE && (available < growth || available == 0)) {
        findings_add(findings, FINDING_PROBLEM, "the cache's disk is full: %s is free",
                     text_size(available).text);
        findings_fix(findings, "free some space there, or set SPVCACHE_DIR to another disk");
    } else if (available < growth) {
        findings_add(findings, FINDING_NOTE, "%s is free, but the cache may grow by %s",
                     text_size(available).text, text_size(growth).text);
        findings_fix(findings, "free some space there, or set SPVCACHE_MAX_SIZE to %juM",
                     (uintmax_t)((size + available / 2) >> 20));
    } else {
        findings_add(findings, FINDING_OK, "%s is free, and the cache has %s of its %s",
                     text_size(available).text, text_size(size).text, text_size(cap).text);
    }
}

void doctor_check_space(Findings *findings, const char *folder, uint64_t cap)
{
    findings->check = "space";
    if (!folder)
        return;
    struct statfs disk;
    struct stat file = {0};
    stat(findings_format(findings, "%s/cache.mdb", folder), &file);
    if (statfs(findings_nearest(findings, folder), &disk) != 0) {
        findings_add(findings, FINDING_NOTE, "the disk of %s cannot be examined: %s", folder,
                     strerror(errno));
        findings_fix(findings, "check that it is mounted");
    } else if (is_remote(&disk)) {
        findings_add(findings, FINDING_PROBLEM, "%s is on a network file system", folder);
        findings_fix(findings, "set SPVCACHE_DIR to a folder on a local disk");
    } else {
        check_room(findings, (uint64_t)disk.f_bavail * (uint64_t)disk.f_frsize,
                   (uint64_t)file.st_size, cap);
    }
}
