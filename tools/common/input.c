/* Reads a module whole, and never more than a module can be. */
#include "tools/common/input.h"

#include "clients/lib/request.h"
#include "ir/raw.h"
#include "protocol/protocol.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { FIRST_STREAM_CAPACITY = 64 << 10 };

bool input_has_module_name(const char *path)
{
    const char *suffix = strrchr(path_name(path), '.');
    return suffix && (strcasecmp(suffix, ".spv") == 0 || strcasecmp(suffix, ".spirv") == 0);
}

bool input_is_module(const Input *input)
{
    return raw_looks_like_module(input->bytes, input->size);
}

bool input_has_magic(const char *path)
{
    char start[4] = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    bool whole = read(fd, start, sizeof start) == sizeof start;
    close(fd);
    return whole && raw_has_magic(raw_module(start, sizeof start));
}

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

char *input_read(const char *path, Input *input)
{
    *input = (Input){0};
    bool is_standard = path_is_standard_stream(path);
    int fd = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    int error = fd < 0 ? errno : read_all(fd, input);
    if (fd >= 0 && !is_standard)
        close(fd);
    if (error == EFBIG)
        return alloc_format(REQUEST_TOO_LARGE);
    return error ? alloc_format("cannot read: %s", strerror(error)) : NULL;
}

Input input_copy(const void *bytes, size_t size)
{
    return (Input){memcpy(alloc_checked(malloc(size + 1)), bytes, size), size};
}
