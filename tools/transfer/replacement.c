/* An export replaces only another export, and not if that has shaders and the new one has none. */
#include "tools/transfer/replacement.h"

#include "tools/common/output.h"
#include "tools/transfer/frames.h"
#include "tools/transfer/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Denials outlast a cleaned cache, so they alone do not make up for the old file's shaders. */
static bool holds_more(int fd, const RecordCount *written)
{
    lseek(fd, 0, SEEK_SET);
    TransferReader reader = {.scan.fd = fd};
    bool found = false;
    for (Record record; !found && reader_next(&reader, &record); free(record.content))
        found = record.kind == RECORD_MODULE || written->denials == 0;
    found = found || reader.failure;
    reader_release(&reader);
    return found;
}

const char *replacement_objection(const char *path, const RecordCount *written)
{
    struct stat old;
    if (output_is_standard(path) || stat(path, &old) != 0 ||
        !(S_ISBLK(old.st_mode) || (S_ISREG(old.st_mode) && old.st_size > 0)))
        return NULL;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return strerror(errno);
    const char *objection = NULL;
    if (!frames_start_here(fd))
        objection = "it exists and is not an export; choose another name, or remove it first";
    else if (written && written->entries == 0 && holds_more(fd, written))
        objection = "the cache is empty, and the export that is there is not; to replace it, "
                    "remove it first";
    close(fd);
    return objection;
}
