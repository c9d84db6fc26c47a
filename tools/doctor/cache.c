/*
 * The cache's health. A running daemon is asked. Otherwise the folder is held to the daemon's
 * rules. The file is not read: a daemon sets a damaged one aside by itself.
 */
#include "tools/common/daemon.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/doctor/checks.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define ELSEWHERE "set SPVCACHE_DIR to a folder of your own"

static bool is_safe(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (status.st_uid == geteuid() || status.st_uid == 0) &&
           (!(status.st_mode & (S_IWGRP | S_IWOTH)) || (access(path, W_OK) != 0 && errno == EROFS));
}

/* Whether a daemon serves hits from it, and stores nothing. */
static bool is_read_only(Findings *findings, const DaemonFacts *daemon, const char *folder)
{
    if (daemon->answered || !folder)
        return counts_find(daemon->statistics, "read_only").number;
    const char *path = findings_format(findings, "%s/cache.mdb", folder);
    struct stat file;
    if (stat(path, &file) != 0 || access(path, R_OK) != 0 || access(folder, R_OK) != 0)
        return false;
    if (access(folder, W_OK) != 0)
        return is_safe(folder) && is_safe(path);
    return access(path, W_OK) != 0 && file.st_uid == geteuid();
}

static void note_read_only(Findings *findings, const DaemonFacts *daemon)
{
    findings_add(findings, FINDING_NOTE, "the cache is read-only: it stores nothing, and serves %s",
                 daemon->answered ? "its hits" : "its hits unless an older release wrote it");
    findings_fix(findings,
                 "if that is not intended, make it writable or " ELSEWHERE ", then run: %s",
                 doctor_restart_command(daemon));
}

static void check_file(Findings *findings, const char *folder)
{
    const char *path = findings_format(findings, "%s/cache.mdb", folder);
    struct stat status;
    if (access(path, R_OK | W_OK) != 0 && errno != ENOENT) {
        findings_add(findings, FINDING_PROBLEM, "a daemon could not write to %s: %s", path,
                     strerror(errno));
        findings_fix(findings, "run: chmod u+rw %s", findings_quote(findings, path));
    } else if (stat(path, &status) == 0) {
        findings_add(findings, FINDING_OK, "%s has %s", path,
                     text_size((uint64_t)status.st_size).text);
    } else {
        findings_add(findings, FINDING_OK, "there is none yet; it will be made in %s", folder);
    }
}

/* The first of the daemon's files that is another user's, or NULL. */
static const char *find_foreign(Findings *findings, const char *folder)
{
    static const char *const names[] = {"", "/cache.mdb", "/cache.mdb.damaged", "/denied", "/warm"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *path = findings_format(findings, "%s%s", folder, names[i]);
        struct stat status;
        if (stat(path, &status) == 0 && status.st_uid != geteuid())
            return path;
    }
    return NULL;
}

static bool is_locked(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool locked = fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (fd >= 0)
        close(fd);
    return locked;
}

/* False after a problem. */
static bool check_folder(Findings *findings, const char *folder)
{
    const char *nearest = findings_nearest(findings, folder);
    const char *foreign = find_foreign(findings, folder);
    bool exists = nearest == folder;
    struct stat status;
    if (stat(nearest, &status) != 0 || !S_ISDIR(status.st_mode)) {
        findings_add(findings, FINDING_PROBLEM, "%s is not a folder", nearest);
        findings_fix(findings, "move it away, or " ELSEWHERE);
    } else if (exists && (status.st_mode & S_ISVTX)) {
        findings_add(findings, FINDING_PROBLEM, "%s is shared, so nothing is stored there", folder);
        findings_fix(findings, ELSEWHERE);
    } else if (foreign) {
        findings_add(findings, FINDING_PROBLEM, "%s belongs to another user, so nothing is stored",
                     foreign);
        findings_fix(findings,
                     "if sudo left it behind, take it back with sudo chown -R %u %s; else %s",
                     (unsigned)geteuid(), findings_quote(findings, foreign), ELSEWHERE);
    } else if (access(nearest, (exists ? R_OK : 0) | W_OK | X_OK) != 0) {
        bool may_be_changed = errno == EACCES && status.st_uid == geteuid();
        findings_add(findings, FINDING_PROBLEM, "nothing can be stored in %s: %s", nearest,
                     strerror(errno));
        if (may_be_changed)
            findings_fix(findings, "run: chmod u+rwx %s", findings_quote(findings, nearest));
        else
            findings_fix(findings, ELSEWHERE);
    } else {
        return true;
    }
    return false;
}

static void check_at_rest(Findings *findings, const char *folder)
{
    if (is_locked(folder)) {
        findings_add(findings, FINDING_PROBLEM, "%s is held by a daemon that does not answer here",
                     folder);
        findings_fix(findings, "end that daemon, set SPVCACHE_SOCKET to its socket, or " ELSEWHERE);
    } else {
        check_file(findings, folder);
    }
}

static void check_in_use(Findings *findings, const DaemonFacts *daemon, bool read_only)
{
    DaemonText problem = daemon_text(counts_find(daemon->statistics, "problem").text);
    DaemonText folder = daemon_text(counts_find(daemon->statistics, "cache_dir").text);
    uint64_t entries = counts_find(daemon->statistics, "entries").number;
    uint64_t damaged = counts_find(daemon->statistics, "damaged").number;
    if (*problem.text != '\0' && !read_only) {
        findings_add(findings, FINDING_PROBLEM, "the daemon stores nothing: %s", problem.text);
        findings_fix(findings, "remove the cause or " ELSEWHERE ", then run: %s",
                     doctor_restart_command(daemon));
    } else {
        findings_add(findings, FINDING_OK, "you have %" PRIu64 " entr%s in %s", entries,
                     entries == 1 ? "y" : "ies",
                     *folder.text != '\0' ? folder.text : "the system's cache");
    }
    if (damaged > 0) {
        findings_add(findings, FINDING_NOTE,
                     "the daemon has met damage %" PRIu64 " time%s, and served none of it", damaged,
                     text_plural(damaged));
        findings_fix(findings, "if that goes on, check the disk and the memory");
    }
    if (counts_find(daemon->statistics, "unconfined_workers").number > 0) {
        findings_add(findings, FINDING_NOTE, "workers have run without their seccomp filter");
        findings_fix(findings,
                     "start the daemon where the kernel allows one, outside any container");
    }
}

static void check_leftover(Findings *findings, const char *folder)
{
    const char *path = findings_format(findings, "%s/cache.mdb.damaged", folder);
    struct stat status;
    if (stat(path, &status) == 0) {
        findings_add(findings, FINDING_NOTE, "a damaged cache of %s was set aside",
                     text_size((uint64_t)status.st_size).text);
        findings_fix(findings, "run: rm %s", findings_quote(findings, path));
    }
}

static const char *folder_of(Findings *findings, const DaemonFacts *daemon)
{
    DaemonText folder = daemon_text(counts_find(daemon->statistics, "cache_dir").text);
    uint64_t pid = counts_find(daemon->statistics, "pid").number;
    if (*folder.text == '/')
        return findings_format(findings, "%s", folder.text);
    if (*folder.text != '\0')
        return findings_keep(findings,
                             path_canonical(findings_format(findings, "/proc/%" PRIu64 "/cwd/%s",
                                                            pid, folder.text)));
    if (daemon->answered) {
        findings_add(findings, FINDING_NOTE,
                     "the daemon shows its folder and its damage only to root");
        findings_fix(findings, "to check those and the disk, run this command as root");
    }
    return NULL;
}

static const char *find_folder(Findings *findings, const DaemonFacts *daemon, const char *chosen)
{
    if (daemon->answered || daemon->is_system)
        return folder_of(findings, daemon);
    if (*chosen != '\0')
        return findings_keep(findings, path_canonical(chosen));
    findings_add(findings, FINDING_PROBLEM, "the cache has no place");
    findings_fix(findings, "set HOME, or " ELSEWHERE);
    return NULL;
}

const char *doctor_check_cache(Findings *findings, const DaemonFacts *daemon,
                               const Settings *settings)
{
    findings->check = "cache";
    const char *folder = find_folder(findings, daemon, settings->cache_dir);
    bool read_only = is_read_only(findings, daemon, folder);
    if (daemon->answered)
        check_in_use(findings, daemon, read_only);
    else if (folder && !read_only && check_folder(findings, folder))
        check_at_rest(findings, folder);
    if (read_only)
        note_read_only(findings, daemon);
    else if (folder)
        check_leftover(findings, folder);
    return read_only ? NULL : folder;
}
