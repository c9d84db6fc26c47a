/* What a stream can show. Bars, progress and colour are for terminals alone. */
#ifndef SPVCACHE_TOOLS_COMMON_TERMINAL_H
#define SPVCACHE_TOOLS_COMMON_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

typedef enum Colour { COLOUR_PLAIN, COLOUR_BOLD, COLOUR_RED, COLOUR_GREEN, COLOUR_YELLOW } Colour;

/* True for a terminal that obeys escape codes. */
bool terminal_is_live(FILE *stream);

int terminal_columns(FILE *stream);

/* The code that switches to that colour; "" unless the stream is live and NO_COLOR is not set. */
const char *terminal_colour(FILE *stream, Colour colour);

/* A passing line on standard error. text_complain and json_begin erase it before they write. */
void terminal_show_status(const char *line);
bool terminal_shows_status(void);
void terminal_erase_status(void);

#endif
