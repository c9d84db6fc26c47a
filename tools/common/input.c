/* Recognizing modules, and opening them. */
#include "tools/common/input.h"

#include "ir/raw.h"
#include "tools/common/alloc.h"
#include "tools/common/path.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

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

char *input_read(const char *path, Input *input)
{
    bool is_standard = path_is_standard_stream(path);
    int fd = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    char *problem = input_read_opened(fd, input);
    if (fd >= 0 && !is_standard)
        close(fd);
    return problem;
}

Input input_copy(const void *bytes, size_t size)
{
    return (Input){memcpy(alloc_checked(malloc(size + 1)), bytes, size), size};
}
