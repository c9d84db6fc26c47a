/*
 * The cache's health. A running daemon is asked. Otherwise the folder is held to the rules in
 * docs/cache.md, and only the file's header is read: LMDB can crash on a damaged file.
 */
#include "base/path.h"
#include "base/text.h"
#include "tools/doctor/doctor.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define ELSEWHERE "set SPVCACHE_DIR to a folder of your own"

/* How each of the first two pages of an LMDB file starts. */
typedef struct LmdbHeader {
    size_t page_number;
    uint16_t page_fields[4];
    uint32_t magic;
    uint32_t version;
    size_t map_fields[2];
    struct {
        uint32_t page_size; /* in the first */
        uint32_t flags;
        size_t counts[5];
    } trees[2];
    size_t last_page;
    size_t transaction;
} LmdbHeader;

static bool read_header(int file, off_t offset, LmdbHeader *header)
{
    return pread(file, header, sizeof *header, offset) == sizeof *header &&
           header->magic == 0xbeefc0de && header->trees[0].page_size >= sizeof *header;
}

/* NULL if none shows. LMDB takes an empty file for a new one. */
static const char *damage_in(int file, uint64_t size)
{
    LmdbHeader first;
    LmdbHeader second;
    if (size == 0)
        return NULL;
    if (!read_header(file, 0, &first) || !read_header(file, first.trees[0].page_size, &second))
        return "has a damaged header";
    size_t last_page = (first.transaction < second.transaction ? second : first).last_page;
    return size / first.trees[0].page_size <= last_page ? "is cut short" : NULL;
}

static void check_file(Checkup *checkup, const char *folder)
{
    const char *path = checkup_format(checkup, "%s/cache.mdb", folder);
    const char *crashed = checkup_format(checkup, "%s.crashed", path);
    struct stat status = {0};
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const char *damage = NULL;
    if (file >= 0 && fstat(file, &status) == 0)
        damage = damage_in(file, (uint64_t)status.st_size);
    if (access(crashed, F_OK) == 0) {
        checkup_add(checkup, FINDING_PROBLEM, "%s is so damaged that it stopped a daemon", crashed);
        checkup_fix(checkup, "run: rm %s", checkup_quote(checkup, crashed));
    } else if (access(path, R_OK | W_OK) != 0 && errno != ENOENT) {
        checkup_add(checkup, FINDING_PROBLEM, "a daemon could not open %s: %s", path,
                    strerror(errno));
        checkup_fix(checkup, "run: chmod u+rw %s", checkup_quote(checkup, path));
    } else if (damage) {
        checkup_add(checkup, FINDING_PROBLEM, "%s %s, so its entries are lost", path, damage);
        checkup_fix(checkup, "run: rm %s", checkup_quote(checkup, path));
    } else if (file >= 0) {
        checkup_add(checkup, FINDING_OK, "%s has %s and a sound header", path,
                    text_size((uint64_t)status.st_size).text);
    } else {
        checkup_add(checkup, FINDING_OK, "there is none yet; it will be made in %s", folder);
    }
    if (file >= 0)
        close(file);
}

/* The first of the daemon's files that is another user's, or NULL. */
static const char *find_foreign(Checkup *checkup, const char *folder)
{
    static const char *const names[] = {"", "/cache.mdb", "/cache.mdb.damaged", "/denied", "/warm"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *path = checkup_format(checkup, "%s%s", folder, names[i]);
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
static bool check_folder(Checkup *checkup, const char *folder)
{
    const char *nearest = checkup_nearest(checkup, folder);
    const char *foreign = find_foreign(checkup, folder);
    bool exists = nearest == folder;
    struct stat status;
    if (stat(nearest, &status) != 0 || !S_ISDIR(status.st_mode)) {
        checkup_add(checkup, FINDING_PROBLEM, "%s is not a folder", nearest);
        checkup_fix(checkup, "move it away, or " ELSEWHERE);
    } else if (exists && (status.st_mode & S_ISVTX)) {
        checkup_add(checkup, FINDING_PROBLEM, "%s is shared, so nothing is stored there", folder);
        checkup_fix(checkup, ELSEWHERE);
    } else if (foreign) {
        checkup_add(checkup, FINDING_PROBLEM, "%s belongs to another user, so nothing is stored",
                    foreign);
        checkup_fix(checkup,
                    "if sudo left it behind, take it back with sudo chown -R %u %s; else %s",
                    (unsigned)geteuid(), checkup_quote(checkup, foreign), ELSEWHERE);
    } else if (access(nearest, (exists ? R_OK : 0) | W_OK | X_OK) != 0) {
        bool may_be_changed = errno == EACCES && status.st_uid == geteuid();
        checkup_add(checkup, FINDING_PROBLEM, "nothing can be stored in %s: %s", nearest,
                    strerror(errno));
        if (may_be_changed)
            checkup_fix(checkup, "run: chmod u+rwx %s", checkup_quote(checkup, nearest));
        else
            checkup_fix(checkup, ELSEWHERE);
    } else {
        return true;
    }
    return false;
}

static void check_at_rest(Checkup *checkup, const char *folder)
{
    if (is_locked(folder)) {
        checkup_add(checkup, FINDING_PROBLEM, "%s is held by a daemon that does not answer here",
                    folder);
        checkup_fix(checkup, "end that daemon, set SPVCACHE_SOCKET to its socket, or " ELSEWHERE);
    } else {
        check_file(checkup, folder);
    }
}

static void check_in_use(Checkup *checkup, const DaemonFacts *daemon)
{
    if (daemon->problem) {
        checkup_add(checkup, FINDING_PROBLEM, "the daemon stores nothing: %s", daemon->problem);
        checkup_fix(checkup, "%sthen run: %s",
                    strstr(daemon->problem, "newer format")
                        ? "upgrade spvcache or delete that file, "
                        : "remove the cause or " ELSEWHERE ", ",
                    doctor_restart_command(daemon));
    } else {
        checkup_add(checkup, FINDING_OK, "you have %" PRIu64 " entr%s in %s", daemon->entries,
                    daemon->entries == 1 ? "y" : "ies",
                    daemon->cache_dir ? daemon->cache_dir : "the system's cache");
    }
    if (daemon->damaged > 0) {
        checkup_add(checkup, FINDING_NOTE,
                    "the daemon has met damage %" PRIu64 " time%s, and served none of it",
                    daemon->damaged, text_plural(daemon->damaged));
        checkup_fix(checkup, "if that goes on, check the disk and the memory");
    }
    if (daemon->unconfined_workers > 0) {
        checkup_add(checkup, FINDING_NOTE, "workers have run without their seccomp filter");
        checkup_fix(checkup, "start the daemon where the kernel allows one, outside any container");
    }
}

static void check_leftover(Checkup *checkup, const char *folder)
{
    const char *path = checkup_format(checkup, "%s/cache.mdb.damaged", folder);
    struct stat status;
    if (stat(path, &status) == 0) {
        checkup_add(checkup, FINDING_NOTE, "a damaged cache of %s was set aside",
                    text_size((uint64_t)status.st_size).text);
        checkup_fix(checkup, "run: rm %s", checkup_quote(checkup, path));
    }
}

static const char *folder_of(Checkup *checkup, const DaemonFacts *daemon)
{
    const char *folder = daemon->cache_dir;
    if (folder && *folder != '/')
        return checkup_keep(checkup,
                            path_canonical(checkup_format(checkup, "/proc/%" PRIu64 "/cwd/%s",
                                                          daemon->pid, folder)));
    if (!folder && daemon->answered) {
        checkup_add(checkup, FINDING_NOTE,
                    "the daemon shows its folder and its damage only to root");
        checkup_fix(checkup, "to check those and the disk, run this command as root");
    }
    return folder;
}

static const char *find_folder(Checkup *checkup, const DaemonFacts *daemon, const char *chosen)
{
    if (daemon->answered || daemon->is_system)
        return folder_of(checkup, daemon);
    if (*chosen != '\0')
        return checkup_keep(checkup, path_canonical(chosen));
    checkup_add(checkup, FINDING_PROBLEM, "the cache has no place");
    checkup_fix(checkup, "set HOME, or " ELSEWHERE);
    return NULL;
}

const char *doctor_check_cache(Checkup *checkup, const DaemonFacts *daemon,
                               const Settings *settings)
{
    checkup->check = "cache";
    const char *folder = find_folder(checkup, daemon, settings->cache_dir);
    if (daemon->answered)
        check_in_use(checkup, daemon);
    else if (folder && check_folder(checkup, folder))
        check_at_rest(checkup, folder);
    if (folder)
        check_leftover(checkup, folder);
    return folder;
}
