/* Writes a message as one line that a terminal or a journal shows as plain text. */
#include "daemon/log.h"

#include <stdarg.h>
#include <stdio.h>

enum { MESSAGE_SIZE = 1024, ESCAPE_SIZE = sizeof "\\xff" };

void log_message(const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    char line[MESSAGE_SIZE * ESCAPE_SIZE] = "";
    char *end = line;
    for (const char *at = message; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        end += snprintf(end, ESCAPE_SIZE, byte < ' ' || byte > '~' ? "\\x%02x" : "%c", byte);
    }
    fprintf(stderr, "spvcached: %s\n", line);
}
