#include "ir/failure.h"

#include <stdarg.h>
#include <stdio.h>

void failure_raise(Failure *failure, Reason reason, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    failure->reason = reason;
    longjmp(failure->jump, 1);
}
