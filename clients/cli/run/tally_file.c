/* Making, reading and removing the tally. It has a folder of its own, for a container to mount. */
#include "clients/cli/run/tally_file.h"

#include "clients/cli/common/alloc.h"
#include "clients/cli/common/path.h"
#include "clients/cli/common/text.h"
#include "clients/cli/common/variables.h"
#include "clients/cli/run/container.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void discard(TallyFile *file)
{
    if (file->path) {
        unlink(file->path);
        rmdir(file->folder);
    }
    free(file->folder);
    free(file->path);
    free(file->outer_path);
}

bool tally_file_begin(TallyFile *file)
{
    const char *temporary = variables_get("TMPDIR", "");
    if (*temporary != '/' || !path_is_folder(temporary))
        temporary = "/tmp";
    *file = (TallyFile){.folder = path_join(temporary, "spvcache-run-XXXXXX")};
    if (mkdtemp(file->folder))
        file->path = path_join(file->folder, "tally");
    if (!file->path || mknod(file->path, S_IFREG | 0600, 0) != 0) {
        text_complain("warning: nothing is counted: cannot make a file in %s: %s", temporary,
                      strerror(errno));
        discard(file);
        return false;
    }
    const char *outer = variables_get(TALLY_VARIABLE, NULL);
    file->outer_path = outer ? alloc_format("%s", outer) : NULL;
    setenv(TALLY_VARIABLE, file->path, 1);
    container_share(file->folder);
    return true;
}

static int compare_hashes(const void *first, const void *second)
{
    const TallyRecord *a = first;
    const TallyRecord *b = second;
    return memcmp(a->hash, b->hash, sizeof a->hash);
}

static Tally read_records(const char *path)
{
    FILE *stream = fopen(path, "rbe");
    struct stat status;
    bool readable = stream && fstat(fileno(stream), &status) == 0;
    if (!readable)
        text_complain("warning: the counts are lost: %s: %s", path, strerror(errno));
    /* A process that the program left behind may still be appending. */
    size_t capacity = readable ? (size_t)status.st_size / sizeof(TallyRecord) : 0;
    Tally tally = {.records = alloc_array(capacity, sizeof(TallyRecord))};
    for (size_t i = 0; i < capacity; i++) {
        TallyRecord *record = &tally.records[tally.count];
        if (fread(record, sizeof *record, 1, stream) == 1 && record->version == TALLY_VERSION)
            tally.count++;
    }
    if (stream)
        fclose(stream);
    qsort(tally.records, tally.count, sizeof(TallyRecord), compare_hashes);
    return tally;
}

static void append_records(const char *path, const Tally *tally)
{
    int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (fd < 0)
        return; /* that launcher has finished */
    if (write(fd, tally->records, tally->count * sizeof(TallyRecord)) < 0)
        text_complain("warning: cannot write to %s: %s", path, strerror(errno));
    close(fd);
}

Tally tally_file_take(const TallyFile *file)
{
    Tally tally = read_records(file->path);
    if (file->outer_path)
        append_records(file->outer_path, &tally);
    if (tally.count > 0 && truncate(file->path, 0) != 0)
        text_complain("warning: cannot empty %s: %s", file->path, strerror(errno));
    return tally;
}

Tally tally_file_end(TallyFile *file)
{
    Tally tally = tally_file_take(file);
    if (file->outer_path)
        setenv(TALLY_VARIABLE, file->outer_path, 1);
    else
        unsetenv(TALLY_VARIABLE);
    discard(file);
    return tally;
}
