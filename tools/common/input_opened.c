/* Reads a module whole, and never more than a module can be. */
#include "tools/common/input.h"

#include "clients/lib/request.h"
#include "protocol/protocol.h"
#include "tools/common/alloc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_STREAM_CAPACITY = 64 << 10 };

/* Returns 0 or an errno value; EFBIG stands for the limit on modules. */
static int read_all(int fd, Input *input)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return errno;
    if (status.st_size > PROTOCOL_MAX_MODULE) {
        input->size = (size_t)status.st_size;
        return EFBIG;
    }
    /* One byte over, to see the end of the file without growing. */
    size_t wanted = status.st_size > 0 ? (size_t)status.st_size + 1 : FIRST_STREAM_CAPACITY;
    for (size_t capacity = 0; input->size <= PROTOCOL_MAX_MODULE;) {
        if (input->size == capacity) {
            capacity = wanted > PROTOCOL_MAX_MODULE ? PROTOCOL_MAX_MODULE + 1 : wanted;
            wanted *= 2;
            char *grown = realloc(input->bytes, capacity);
            if (!grown)
                return ENOMEM;
            input->bytes = grown;
        }
        ssize_t count = read(fd, input->bytes + input->size, capacity - input->size);
        if (count == 0)
            return 0;
        if (count > 0)
            input->size += (size_t)count;
        else if (errno != EINTR)
            return errno;
    }
    return EFBIG;
}

char *input_read_opened(int fd, Input *input)
{
    *input = (Input){0};
    int error = fd < 0 ? errno : read_all(fd, input);
    if (error == EFBIG)
        return alloc_format(REQUEST_TOO_LARGE);
    return error ? alloc_format("cannot read: %s", strerror(error)) : NULL;
}
