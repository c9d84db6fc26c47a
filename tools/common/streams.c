/* Keeps results off the numbers of closed streams, and notices output that was lost. */
#include "tools/common/streams.h"

#include "tools/common/text.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/*
 * A result would get the number of a closed stream, and with it what other threads print. The
 * stand-in can be neither read nor written, and programs that we start do not inherit it.
 */
static void occupy_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/", O_PATH | O_CLOEXEC);
}

void streams_prepare(void)
{
    occupy_closed_streams();
    /* Whole lines, so that messages from the programs of a parallel build do not mix. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
}

bool streams_finish(void)
{
    int error = text_flush_output();
    return error == 0 || text_complain("cannot write to standard output: %s", strerror(error));
}
