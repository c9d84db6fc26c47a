/*
 * The test that both reducers run. It exits with 0 while the candidate shows the fault:
 *
 *   reduce-test count|keep LOG opcode A - CANDIDATE   has opcode number A
 *   reduce-test count|keep LOG loop A B CANDIDATE     has both in one loop
 *   reduce-test count|keep LOG swap A B CANDIDATE     gives another result with B in place of A
 *   reduce-test count|keep LOG broken A B CANDIDATE   `A opt` and `B opt` give different results
 *
 * Each run appends the candidate's size to LOG, as a size_t, and with `keep` also its bytes.
 */
#include "bench/reduce/opcodes.h"
#include "bench/support/bench.h"
#include "tools/verify/verify.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MODE = 1, LOG, KIND, FIRST, SECOND, CANDIDATE, ARGUMENT_COUNT };

/* Many candidates loop for ever, and each of those costs this much. */
enum { DEADLINE_MS = 2000 };

typedef struct Code {
    void *words;
    size_t size;
} Code;

/* A private copy, which lasts as long as the process. */
static Code map_file(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat file;
    if (fd < 0 || fstat(fd, &file) != 0)
        bench_fail("cannot read %s", path);
    size_t size = (size_t)file.st_size;
    void *words = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
    if (words == MAP_FAILED)
        bench_fail("cannot map %s", path);
    close(fd);
    return (Code){words, size};
}

static void log_run(const char *path, Code code, bool keep)
{
    struct iovec parts[] = {{&code.size, sizeof code.size}, {code.words, keep ? code.size : 0}};
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (fd < 0 || writev(fd, parts, 2) != (ssize_t)(parts[0].iov_len + parts[1].iov_len))
        bench_fail("cannot write %s", path);
    close(fd);
}

static bool share_a_loop(Span rest, uint32_t first, uint32_t second)
{
    for (Span loop; span_next_loop(&rest, &loop);)
        if (span_count(loop, first) > 0 && span_count(loop, second) > 0)
            return true;
    return false;
}

static bool results_differ(Code right, Code wrong)
{
    if (right.size == wrong.size && memcmp(right.words, wrong.words, right.size) == 0)
        return false;
    Verifier *verifier = verifier_create(DEADLINE_MS);
    if (!verifier)
        bench_fail("out of memory");
    VerifyReport report;
    verify_compare(verifier, (VerifyModule){right.words, right.size},
                   (VerifyModule){wrong.words, wrong.size}, &(VerifyOptions){0}, &report);
    /* A module that hangs or crashes differs too, but that is another fault. */
    bool differ = report.verdict == VERIFY_DIFFERENT && !strstr(report.reason, "second run failed");
    verifier_destroy(verifier);
    return differ;
}

static bool optimize_with(char *program, char *path, Code *result)
{
    char output[] = "/tmp/reduce-test-XXXXXX";
    int fd = mkstemp(output);
    if (fd < 0)
        bench_fail("cannot make %s", output);
    close(fd);
    char *argv[] = {program, "opt", path, "-o", output, NULL};
    pid_t pid = 0;
    int status = 0;
    bool done = posix_spawn(&pid, program, NULL, NULL, argv, environ) == 0 &&
                waitpid(pid, &status, 0) == pid && status == 0;
    if (done)
        *result = map_file(output);
    unlink(output);
    return done;
}

static bool shows_fault(char **argv, Code code)
{
    Span module = span_of_module(code.words, code.size);
    uint32_t first = (uint32_t)strtoul(argv[FIRST], NULL, 10);
    uint32_t second = (uint32_t)strtoul(argv[SECOND], NULL, 10);
    if (strcmp(argv[KIND], "opcode") == 0)
        return span_count(module, first) > 0;
    if (strcmp(argv[KIND], "loop") == 0)
        return share_a_loop(module, first, second);
    if (strcmp(argv[KIND], "swap") == 0) {
        span_replace(module, first, second);
        return results_differ(map_file(argv[CANDIDATE]), code);
    }
    if (strcmp(argv[KIND], "broken") != 0)
        bench_fail("unknown test '%s'", argv[KIND]);
    /* Not against the candidate itself, whose undefined values any optimizer may change. */
    Code sound, broken;
    return optimize_with(argv[FIRST], argv[CANDIDATE], &sound) &&
           optimize_with(argv[SECOND], argv[CANDIDATE], &broken) && results_differ(sound, broken);
}

int main(int argc, char **argv)
{
    if (argc != ARGUMENT_COUNT)
        bench_fail("usage: %s count|keep LOG opcode|loop|swap|broken A B CANDIDATE", argv[0]);
    Code code = map_file(argv[CANDIDATE]);
    log_run(argv[LOG], code, strcmp(argv[MODE], "keep") == 0);
    return shows_fault(argv, code) ? EXIT_SUCCESS : EXIT_FAILURE;
}
