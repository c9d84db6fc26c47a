/* An export replaces only another export, and not with nothing in place of what that has. */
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
static const char *loss_of(RecordKind kind, const ExportContents *written)
{
    if (kind == RECORD_PIPELINES)
        return written->has_pipelines ? NULL
                                      : "the export that is there has recordings, and the new one "
                                        "has none; to replace it, remove it first";
    if (written->count.entries > 0 || (kind == RECORD_DENIAL && written->count.denials > 0))
        return NULL;
    return written->has_pipelines ? "the export that is there has shaders or denials, and the new "
                                    "one has none; to replace it, remove it first"
                                  : "the cache is empty, and the export that is there is not; to "
                                    "replace it, remove it first";
}

/* With entries in the new export only pipelines can be lost, and the other records stay packed. */
static const char *find_loss(int fd, const ExportContents *written)
{
    lseek(fd, 0, SEEK_SET);
    TransferReader reader = {.scan.fd = fd, .decoder.skips_modules = written->count.entries > 0};
    const char *loss = NULL;
    for (Record record; !loss && reader_next(&reader, &record); free(record.content))
        loss = loss_of(record.kind, written);
    if (!loss && reader.failure)
        loss = loss_of(RECORD_MODULE, written);
    reader_release(&reader);
    return loss;
}

const char *replacement_objection(const char *path, const ExportContents *written)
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
    else if (written && (written->count.entries == 0 || !written->has_pipelines))
        objection = find_loss(fd, written);
    close(fd);
    return objection;
}
