#include "tools/common/terminal.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum { DEFAULT_COLUMNS = 80 };

static atomic_bool shows_status;

bool terminal_is_live(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

int terminal_columns(FILE *stream)
{
    struct winsize size;
    bool known = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return known ? size.ws_col : DEFAULT_COLUMNS;
}

const char *terminal_colour(FILE *stream, Colour colour)
{
    static const char *const codes[] = {
        [COLOUR_PLAIN] = "\033[0m",  [COLOUR_BOLD] = "\033[1m",    [COLOUR_RED] = "\033[31m",
        [COLOUR_GREEN] = "\033[32m", [COLOUR_YELLOW] = "\033[33m",
    };
    const char *refusal = getenv("NO_COLOR");
    return terminal_is_live(stream) && !(refusal && *refusal) ? codes[colour] : "";
}

void terminal_show_status(const char *line)
{
    /* A line that wrapped could not be erased again. */
    size_t length = strnlen(line, (size_t)terminal_columns(stderr) - 1);
    while (length > 0 && (line[length] & 0xc0) == 0x80)
        length--; /* to the start of a UTF-8 character */
    fprintf(stderr, ERASE_LINE "%.*s", (int)length, line);
    fflush(stderr);
    shows_status = true;
}

bool terminal_shows_status(void)
{
    return shows_status;
}

void terminal_erase_status(void)
{
    if (atomic_exchange(&shows_status, false)) {
        fputs(ERASE_LINE, stderr);
        fflush(stderr);
    }
}
