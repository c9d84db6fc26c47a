/* What the daemon keeps resident once it has nothing to do. */
#include "bench/daemon/measures.h"

#include "bench/support/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { REST_SECONDS = 3 };

static double resident_megabytes_without_map(pid_t pid)
{
    const char *path = test_format("/proc/%d/smaps", (int)pid);
    FILE *file = fopen(path, "re");
    if (!file) {
        bench_fail("cannot read %s", path);
    }
    /* Each mapping has a line with its name, and soon after one with its resident size. */
    double kilobytes = 0;
    bool in_map = false;
    for (char line[4096]; fgets(line, sizeof line, file);) {
        if (strncmp(line, "Rss:", 4) == 0) {
            kilobytes += in_map ? 0 : strtod(line + 4, NULL);
            in_map = false;
        } else if (strstr(line, "/cache.mdb\n")) {
            in_map = true;
        }
    }
    fclose(file);
    return kilobytes * 1024 / 1e6;
}

void measure_idle_memory(pid_t daemon)
{
    sleep(REST_SECONDS);
    bench_print_row((BenchRow){"idle after all that, resident without the map", "MB",
                               resident_megabytes_without_map(daemon), 0, BENCH_UNDER_ABSOLUTE,
                               10});
}
