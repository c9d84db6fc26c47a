/* Commands on a pseudo-terminal. */
#include "tests/support/shell/shell.h"

#include <pty.h>
#include <stdlib.h>
#include <unistd.h>

const char *on_terminal(int status, const char *command)
{
    enum { MOST = 4096 };
    int screen = -1;
    int terminal = -1;
    setenv("TERM", "xterm", 1);
    ck_assert_int_eq(openpty(&screen, &terminal, NULL, NULL, NULL), 0);
    setenv("SCREEN", test_format("%d", screen), 1);
    shell(status, test_format("%s >&%d 2>&1", command, terminal));
    close(terminal);
    char *shown = test_alloc(MOST + 1);
    for (ssize_t size = 0, count = 0; (count = read(screen, shown + size, MOST - size)) > 0;)
        size += count;
    close(screen);
    return shown;
}
