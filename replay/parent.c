#include "replay/parent.h"

#include "base/file.h"

#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_bool is_reading;

bool parent_is_awaited(void)
{
    return is_reading;
}

void parent_read(void *bytes, size_t size)
{
    is_reading = true;
    for (size_t done = 0; done < size;) {
        ssize_t count = read(PARENT_FD, (char *)bytes + done, size - done);
        if (count == 0 || (count < 0 && errno != EINTR))
            _exit(EXIT_FAILURE);
        done += count > 0 ? (size_t)count : 0;
    }
    is_reading = false;
}

void parent_send(const WireReply *reply)
{
    if (file_write(PARENT_FD, reply, sizeof *reply) != 0)
        _exit(EXIT_FAILURE);
}

void parent_tell(WireReplyType type)
{
    parent_send(&(WireReply){.type = type});
}

Object parent_fetch(ObjectId id)
{
    parent_send(&(WireReply){id, .type = WIRE_NEED});
    WireRequest answer;
    parent_read(&answer, sizeof answer);
    void *bytes = parent_checked(malloc(answer.size > 0 ? answer.size : 1));
    parent_read(bytes, answer.size);
    return (Object){id, answer.kind, answer.size, bytes};
}

void parent_give_up(ReplayResult result, const char *format, ...)
{
    WireReply reply = {.type = WIRE_LAST_OUTCOME, .outcome.result = result};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reply.outcome.detail, sizeof reply.outcome.detail, format, arguments);
    va_end(arguments);
    parent_send(&reply);
    _exit(EXIT_FAILURE);
}

void *parent_checked(void *memory)
{
    if (!memory)
        parent_give_up(REPLAY_OUT_OF_MEMORY, "out of memory");
    return memory;
}
