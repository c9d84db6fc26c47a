#include "steps/steps.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool message_set(Message *message, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message->text, sizeof message->text, format, arguments);
    va_end(arguments);
    return false;
}

bool steps_add(Steps *steps, Step step, Message *error)
{
    Step *items = realloc(steps->items, (steps->count + 1) * sizeof step);
    if (!items)
        return message_set(error, "out of memory");
    steps->items = items;
    items[steps->count++] = step;
    return true;
}

void steps_release(Steps *steps)
{
    free(steps->items);
}
