/* Work in a child process, whose memory and crashes are its own. */
#include "bench/support/bench.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

bool bench_in_child(void (*work)(void *data), void *data, size_t size)
{
    void *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(stdout);
    pid_t child = shared == MAP_FAILED ? -1 : fork();
    if (child < 0)
        bench_fail("cannot start a process: %s", strerror(errno));
    if (child == 0) {
        work(data);
        memcpy(shared, data, size);
        _exit(EXIT_SUCCESS);
    }
    int status;
    bool finished = waitpid(child, &status, 0) == child && status == 0;
    if (finished)
        memcpy(data, shared, size);
    munmap(shared, size);
    return finished;
}
