/* The files are opened through the folder's descriptor, since its name may become another's. */
#include "daemon/totals_file.h"

#include "protocol/totals.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define TEMPORARY "stats.new"

enum { NAME_SIZE = 32 };

/* NULL with errno on failure. */
static FILE *open_file(int folder, const char *name, int flags, const char *mode)
{
    int fd = openat(folder, name, flags | O_CLOEXEC | O_NONBLOCK, 0600);
    FILE *stream = fd < 0 ? NULL : fdopen(fd, mode);
    if (fd >= 0 && !stream) {
        close(fd);
        errno = ENOMEM;
    }
    return stream;
}

int totals_file_read(int folder, uint32_t uid, Buffer *file)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, TOTALS_FILE_NAME, uid);
    FILE *stream = open_file(folder, name, O_RDONLY, "r");
    if (!stream) {
        return errno;
    }
    int error = ENOMEM;
    if (buffer_reserve(file, TOTALS_MAX_SIZE)) {
        file->end = fread(file->data, 1, TOTALS_MAX_SIZE, stream);
        error = ferror(stream) ? errno : 0;
    }
    fclose(stream);
    return error;
}

static int write_temporary(int folder, ProtocolBytes statistics)
{
    unlinkat(folder, TEMPORARY, 0); /* left by a crash, if it is there */
    FILE *stream = open_file(folder, TEMPORARY, O_WRONLY | O_CREAT | O_EXCL, "w");
    if (!stream) {
        return errno;
    }
    uint8_t header[TOTALS_HEADER_SIZE];
    totals_encode_header(header, statistics);
    bool written = fwrite(header, sizeof header, 1, stream) == 1 &&
                   fwrite(statistics.data, statistics.size, 1, stream) == 1 &&
                   fflush(stream) == 0 && fdatasync(fileno(stream)) == 0;
    int error = written ? 0 : errno;
    fclose(stream);
    return error;
}

int totals_file_write(int folder, uint32_t uid, ProtocolBytes statistics)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, TOTALS_FILE_NAME, uid);
    int error = write_temporary(folder, statistics);
    if (!error && renameat(folder, TEMPORARY, folder, name) < 0) {
        error = errno;
    }
    if (error) {
        unlinkat(folder, TEMPORARY, 0);
    }
    return error;
}
