/* A daemon whose file is damaged, or whose disk fails. */
#include "base/child.h"
#include "tests/daemon/fault_rounds.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>

/* The sanitizers end a process at LMDB's first stray copy, before any signal. */
#ifdef SPVCACHE_CHECKED
enum { QUICK_FLIPS = 0 };
#else
enum { QUICK_FLIPS = 5 };
#endif
enum { FILLED = 70, FRESH = 1000 };

static const char *cache_file(const Daemon *daemon, const char *suffix)
{
    return test_format("%s/cache.mdb%s", daemon->cache, suffix);
}

/* ---- Damage ---- */

typedef enum Aim {
    AIM_FILE_HEAD,
    AIM_PAGE_START,
    AIM_NEAR_KEY,
    AIM_PAGE_END,
    AIM_ANY,
    AIM_COUNT
} Aim;

/* LMDB keeps its own numbers at both ends of a page and before each key. Ours start with zeros. */
static size_t aim(TestBytes file, Aim target, Rng *rng)
{
    int page_size = getpagesize();
    int pages = target == AIM_FILE_HEAD ? 2 : (int)file.size / page_size;
    size_t page = (size_t)rng_below(rng, pages) * (size_t)page_size;
    size_t anywhere = page + (size_t)rng_below(rng, page_size);
    const char *key = memmem(file.data + anywhere, file.size - anywhere, "\0\0\0\0\0", 6);
    switch (target) {
    case AIM_FILE_HEAD:
        return page + (size_t)rng_below(rng, 160);
    case AIM_PAGE_START:
        return page + (size_t)rng_below(rng, 24);
    case AIM_NEAR_KEY:
        return key && key > file.data + 8 ? (size_t)(key - file.data - rng_below(rng, 9))
                                          : anywhere;
    case AIM_PAGE_END:
        return page + (size_t)(page_size - 1 - rng_below(rng, 128));
    default:
        return anywhere;
    }
}

/* Hits, then enough misses to evict, then a commit. */
static bool try_everything(int fd)
{
    for (uint32_t i = 0; i < FILLED + FILLED / 2; i++) {
        if (!try_ask(fd, i < FILLED ? FILLED - i : FRESH + i)) {
            return false;
        }
    }
    return try_flush(fd);
}

/* Takes the end of the daemon, even before it listens, for an answer. */
static bool survives_everything(Daemon *daemon)
{
    wait_until((daemon->fd = client_try_connect(daemon->socket)) >= 0 ||
               child_has_ended(daemon->pid, NULL));
    bool survives = daemon->fd >= 0 && try_everything(daemon->fd);
    if (!survives) {
        close(daemon->fd);
        ck_assert_int_gt(test_wait(daemon->pid), 128);
    }
    return survives;
}

/* The file may kill one daemon. The next must replace it, and store again. */
static bool needs_another_daemon(Daemon *daemon)
{
    bool died = !survives_everything(daemon);
    if (died) {
        daemon_launch(daemon, FLAGS("1M"));
        ck_assert(try_everything(daemon->fd));
    }
    ck_assert_uint_gt(client_stat(daemon->fd, "entries"), 0);
    close(daemon->fd);
    daemon_stop(daemon);
    return died;
}

/* Its cache is a small file system that only this test sees, on which commits are quick. It has
 * the entries from 1 to `last`. */
static Daemon start_on_own_disk(uint32_t last)
{
    /* AddressSanitizer would turn the death that a damaged file may cause into a report. */
    setenv("ASAN_OPTIONS", "handle_sigbus=0:handle_segv=0", 1);
    Daemon daemon = daemon_prepare();
    const char *user = test_format("%u %u 1", geteuid(), geteuid());
    const char *group = test_format("%u %u 1", getegid(), getegid());
    ck_assert_msg(unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0, "this test needs user namespaces");
    test_write_text("/proc/self/setgroups", "deny");
    test_write_text("/proc/self/uid_map", user);
    test_write_text("/proc/self/gid_map", group);
    ck_assert_int_eq(mkdir(daemon.cache, 0700), 0);
    ck_assert_int_eq(mount("none", daemon.cache, "tmpfs", 0, "size=4m,mode=700"), 0);
    daemon_launch(&daemon, FLAGS("1M"));
    for (uint32_t seed = 1; seed <= last; seed++) {
        ck_assert_int_eq(try_ask(daemon.fd, seed), ANSWER_MISS);
    }
    ck_assert(try_flush(daemon.fd));
    return daemon;
}

START_TEST(flipped_bits_give_no_wrong_answer_and_no_lasting_fault)
{
    enum { MOST_BITS = 6 };
    Rng rng = rng_for(_i);
    Daemon daemon = start_on_own_disk(FILLED);
    daemon_stop(&daemon);
    const char *path = cache_file(&daemon, "");
    TestBytes sound = test_read_file(path);
    char *copy = test_alloc(sound.size);
    int rounds = test_is_torture() ? TORTURE_ROUNDS : QUICK_FLIPS;
    int deaths = 0;
    for (int round = 0; round < rounds; round++) {
        memcpy(copy, sound.data, sound.size);
        for (int bits = rng_below(&rng, MOST_BITS); bits >= 0; bits--) {
            char *byte = copy + aim(sound, (Aim)(round % AIM_COUNT), &rng);
            *byte = (char)(*byte ^ 1 << rng_below(&rng, 8));
        }
        test_write_file(path, copy, sound.size);
        daemon.pid = test_spawn(daemon_command(&daemon, FLAGS("1M")), daemon.log);
        deaths += needs_another_daemon(&daemon);
    }
    if (test_is_torture()) {
        fprintf(stderr, "%d damaged files, %d deaths\n", rounds, deaths);
    }
}
END_TEST

START_TEST(a_file_cut_while_in_use_is_set_aside_by_the_next_daemon)
{
    Daemon daemon = start_on_own_disk(FILLED);
    ck_assert_int_eq(truncate(cache_file(&daemon, ""), 2L * getpagesize()), 0);
    ck_assert(needs_another_daemon(&daemon));
    ck_assert_contains(test_read_file(daemon.log).data, "set aside");
    ck_assert(test_file_exists(cache_file(&daemon, ".damaged")));
}
END_TEST

/* ---- Disks ---- */

static void assert_serves_without_storing(const Daemon *daemon, const char *cause)
{
    for (uint32_t seed = FRESH; seed < FRESH + 8; seed++) {
        ck_assert_int_eq(try_ask(daemon->fd, seed), ANSWER_MISS);
    }
    /* Only to wait for the writer: a flush succeeds if the results were dropped before it came. */
    client_command(daemon->fd, PROTOCOL_FLUSH);
    ck_assert_uint_gt(client_stat(daemon->fd, "not_stored"), 0);
    ProtocolBytes stats = client_command(daemon->fd, PROTOCOL_STATS).body;
    ck_assert_msg(memmem(stats.data, stats.size, cause, strlen(cause)), "no \"%s\" in: %s", cause,
                  client_command(daemon->fd, PROTOCOL_FLUSH).text);
}

static void fill_disk(const char *path)
{
    static const char block[4096];
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    while (write(file, block, sizeof block) > 0) {
    }
    ck_assert_int_eq(errno, ENOSPC);
    close(file);
}

START_TEST(a_full_disk_is_named_and_loses_nothing)
{
    Daemon daemon = start_on_own_disk(1);
    const char *filler = test_format("%s/filler", daemon.cache);
    fill_disk(filler);
    assert_serves_without_storing(&daemon, "No space left");
    ck_assert_int_eq(try_ask(daemon.fd, 1), ANSWER_HIT);
    ck_assert_int_eq(unlink(filler), 0);
    ck_assert(try_ask(daemon.fd, 2) && try_flush(daemon.fd));
    daemon_stop(&daemon);

    fill_disk(filler);
    daemon_launch(&daemon, NULL);
    ck_assert_int_eq(try_ask(daemon.fd, 2), ANSWER_HIT);
    assert_serves_without_storing(&daemon, "No space left");
    daemon_stop(&daemon);

    ck_assert_int_eq(unlink(filler), 0);
    daemon_launch(&daemon, NULL);
    ck_assert_int_eq(try_ask(daemon.fd, 2), ANSWER_HIT);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_read_only_mount_serves_its_hits)
{
    Daemon daemon = start_on_own_disk(1);
    daemon_stop(&daemon);
    ck_assert_int_eq(mount(NULL, daemon.cache, NULL, MS_REMOUNT | MS_RDONLY, NULL), 0);
    daemon_launch(&daemon, NULL);
    ck_assert_int_eq(try_ask(daemon.fd, 1), ANSWER_HIT);
    assert_serves_without_storing(&daemon, "read-only");
    daemon_stop(&daemon);
}
END_TEST

/* With no XDG_RUNTIME_DIR the socket goes with the folder. */
static Daemon start_with_socket_in_cache(void)
{
    Daemon daemon = daemon_prepare();
    daemon.socket = test_format("%s/socket", daemon.cache);
    daemon_launch(&daemon, NULL);
    ck_assert(try_ask(daemon.fd, 1) && try_flush(daemon.fd));
    return daemon;
}

static const char *const cleanings[] = {"rm -r $0", "mv $0 $(mktemp -u)", "rm $0/*"};

START_TEST(a_daemon_whose_folder_went_stores_and_listens_again)
{
    Daemon daemon = start_with_socket_in_cache();
    for (uint32_t seed = 2; seed < 4; seed++) {
        test_halt(daemon.pid); /* or a slow `rm` would meet the new socket */
        test_run_ok(TEST_ARGS("sh", "-c", cleanings[_i], daemon.cache));
        kill(daemon.pid, SIGCONT);
        ck_assert_uint_eq(client_stat(daemon.fd, "problem"), UINT64_MAX);
        ck_assert(try_ask(daemon.fd, seed) && try_flush(daemon.fd));
        ck_assert_int_eq(try_ask(client_connect(daemon.socket), seed), ANSWER_HIT);
    }
    daemon_stop(&daemon);
    daemon_launch(&daemon, NULL);
    ck_assert_uint_eq(client_stat(daemon.fd, "entries"), 1);
    ck_assert_int_eq(try_ask(daemon.fd, 3), ANSWER_HIT);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_daemon_whose_folder_went_makes_way_for_its_successor)
{
    Daemon first = start_with_socket_in_cache();
    test_halt(first.pid);
    test_run_ok(TEST_ARGS("sh", "-c", cleanings[_i], first.cache));
    Daemon second = first;
    daemon_launch(&second, NULL);
    ck_assert(try_ask(second.fd, 2) && try_flush(second.fd));

    client_send_command(first.fd, 1, PROTOCOL_CLEAR); /* which would open the file anew */
    kill(first.pid, SIGCONT);
    ck_assert_int_eq(test_wait(first.pid), 0);
    int fd = client_connect(second.socket);
    ck_assert_uint_eq(client_stat(fd, "entries"), 1);
    ck_assert_int_eq(try_ask(fd, 2), ANSWER_HIT);
    daemon_stop(&second);
}
END_TEST

TCase *damage_case(void)
{
    TCase *tests = test_case("damage");
    tcase_add_loop_test(tests, a_daemon_whose_folder_went_stores_and_listens_again, 0,
                        TEST_COUNT(cleanings));
    tcase_add_loop_test(tests, a_daemon_whose_folder_went_makes_way_for_its_successor, 0, 2);
    if (TEST_UNDER_TSAN) {
        return tests; /* the others mount a disk of their own */
    }
    tcase_add_loop_test(tests, flipped_bits_give_no_wrong_answer_and_no_lasting_fault, 0,
                        (QUICK_FLIPS > 0) * (test_is_torture() ? TORTURE_TESTS : 1));
    tcase_add_test(tests, a_file_cut_while_in_use_is_set_aside_by_the_next_daemon);
    tcase_add_test(tests, a_full_disk_is_named_and_loses_nothing);
    tcase_add_test(tests, a_read_only_mount_serves_its_hits);
    return tests;
}
