/* `spvcache export` of many small entries, beside copying a file that holds the same shaders. */
#include "base/file.h"
#include "bench/support/bench.h"
#include "bench/warm/warm.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ENTRIES = 100000, MOST_MODULE_BYTES = 4096, ROUNDS = 5, TIMES_THE_COPY = 2 };

static InputSet keep_small_modules(InputSet set)
{
    size_t kept = 0;
    for (size_t i = 0; i < set.count; i++)
        if (set.inputs[i].code.size <= MOST_MODULE_BYTES &&
            ours_optimize(set.inputs[i], (OptimizeOptions){0}).optimized)
            set.inputs[kept++] = set.inputs[i];
    if (kept == 0)
        bench_fail("%s has no small module", set.name);
    set.count = kept;
    return set;
}

static int create(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd < 0)
        bench_fail("cannot write %s", path);
    return fd;
}

static void finish(int fd, int error)
{
    if (error != 0 || fsync(fd) != 0 || close(fd) != 0)
        bench_fail("cannot write a file");
}

static void write_shaders(const char *path, InputSet set, size_t count)
{
    int fd = create(path);
    int error = 0;
    for (size_t i = 0; i < count && error == 0; i++) {
        TestBytes code = set.inputs[i % set.count].code;
        error = file_write(fd, code.data, code.size);
    }
    finish(fd, error);
}

/* Like an export, it ends when the new file is on disk. */
static double time_copy(const char *from, const char *to)
{
    static char block[1 << 17];
    double start = bench_now();
    int input = open(from, O_RDONLY | O_CLOEXEC);
    int output = create(to);
    int error = 0;
    ssize_t size = 0;
    while (error == 0 && (size = read(input, block, sizeof block)) > 0)
        error = file_write(output, block, (size_t)size);
    finish(output, error != 0 || size < 0);
    close(input);
    return bench_now() - start;
}

static double megabytes_of(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 ? (double)file.st_size / 1e6 : 0;
}

void export_measure(InputSet set)
{
    set = keep_small_modules(set);
    size_t copies = (ENTRIES + set.count - 1) / set.count;
    const char *shaders = test_temp_path("shaders");
    const char *file = test_temp_path("export");
    const char *copy = test_temp_path("copy");
    daemon_start_afresh();
    warm_cost(archive_of_copies(set, copies));
    write_shaders(shaders, set, copies * set.count);

    double exports[ROUNDS];
    double copyings[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        unlink(file);
        unlink(copy);
        exports[round] = command_cost(TEST_ARGS(test_built("spvcache"), "export", file)).seconds;
        copyings[round] = time_copy(shaders, copy);
    }
    bench_print_header(test_format("`spvcache export` of %zu entries: %.0f MB into %.0f MB",
                                   copies * set.count, megabytes_of(shaders), megabytes_of(file)));
    bench_print_row((BenchRow){"export, against reading and writing the shaders", "ms",
                               bench_median(exports, ROUNDS) * 1e3,
                               bench_median(copyings, ROUNDS) * 1e3, BENCH_AT_MOST,
                               TIMES_THE_COPY});
    fflush(stdout);
}
