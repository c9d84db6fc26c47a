/* Making, reading and removing the journal. It has a folder of its own, for a container to mount.
 */
#include "tools/bisect_run/journal_file.h"

#include "base/alloc.h"
#include "base/path.h"
#include "base/text.h"
#include "tools/common/variables.h"
#include "tools/run/container.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void discard(JournalFile *file)
{
    if (file->path) {
        unlink(file->path);
        rmdir(file->folder);
    }
    free(file->folder);
    free(file->path);
}

bool journal_file_begin(JournalFile *file)
{
    const char *temporary = variables_get("TMPDIR", "");
    if (*temporary != '/' || !path_is_folder(temporary))
        temporary = "/tmp";
    *file = (JournalFile){.folder = path_join(temporary, "spvcache-run-XXXXXX")};
    if (mkdtemp(file->folder))
        file->path = path_join(file->folder, "journal");
    if (!file->path || mknod(file->path, S_IFREG | 0600, 0) != 0) {
        text_complain("cannot make a file in %s: %s", temporary, strerror(errno));
        discard(file);
        return false;
    }
    setenv(JOURNAL_VARIABLE, file->path, 1);
    container_share(file->folder);
    return true;
}

static int compare_hashes(const void *first, const void *second)
{
    const JournalRecord *a = first;
    const JournalRecord *b = second;
    return memcmp(a->hash, b->hash, sizeof a->hash);
}

static Journal read_records(const char *path)
{
    FILE *stream = fopen(path, "rbe");
    struct stat status;
    bool readable = stream && fstat(fileno(stream), &status) == 0;
    if (!readable)
        text_complain("warning: the counts are lost: %s: %s", path, strerror(errno));
    /* A process that the program left behind may still be appending. */
    size_t capacity = readable ? (size_t)status.st_size / sizeof(JournalRecord) : 0;
    Journal journal = {.records = alloc_array(capacity, sizeof(JournalRecord))};
    if (readable)
        journal.count = fread(journal.records, sizeof(JournalRecord), capacity, stream);
    if (stream)
        fclose(stream);
    qsort(journal.records, journal.count, sizeof(JournalRecord), compare_hashes);
    return journal;
}

Journal journal_file_take(const JournalFile *file)
{
    Journal journal = read_records(file->path);
    if (journal.count > 0 && truncate(file->path, 0) != 0)
        text_complain("warning: cannot empty %s: %s", file->path, strerror(errno));
    return journal;
}

Journal journal_file_end(JournalFile *file)
{
    Journal journal = journal_file_take(file);
    unsetenv(JOURNAL_VARIABLE);
    discard(file);
    return journal;
}
