/* spvcached: the daemon, and the workers that it starts from its own binary. */
#include "daemon/config.h"
#include "daemon/server.h"
#include "daemon/worker/worker.h"

#include <malloc.h>
#include <signal.h>
#include <string.h>

enum { HEAP_KEPT_BYTES = 32 << 20, HEAP_STEP_BYTES = 1 << 20 };

int main(int argc, char **argv)
{
    /* Fresh pages cost more than copying a module into them, so the heap keeps what is freed. */
    mallopt(M_MMAP_THRESHOLD, HEAP_KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, HEAP_KEPT_BYTES);
    /* Or each block for a module would first have all the small free ones merged. */
    mallopt(M_MXFAST, 0);
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    if (argc == WORKER_ARGUMENT_COUNT && strcmp(argv[1], WORKER_FLAG) == 0) {
        worker_main(argv);
    }
    Config config;
    int status;
    return config_parse(&config, argc, argv, &status) ? server_run(&config) : status;
}
