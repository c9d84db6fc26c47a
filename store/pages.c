/* Cheap checks of what LMDB keeps for itself and never doubts. */
#include "store/pages.h"

#include "store/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FREE_TABLE = 0, /* a transaction's number -> a count, then that many pages, falling */
    HEADER_PAGES = 2,
    LMDB_VERSION = 1, /* of its file format */
    MIN_PAGE_SIZE = 512,
    MAX_PAGE_SIZE = 1 << 16,
    MAX_UNWRITTEN = 16 << 20, /* bytes of free pages that a sound file may lack */
};

uint64_t pages_expected_size(const Database *database)
{
    MDB_envinfo info;
    mdb_env_info(database->env, &info);
    return ((uint64_t)info.me_last_pgno + 1) * database->page_size;
}

static size_t word_at(MDB_val value, size_t index)
{
    size_t word;
    memcpy(&word, (const char *)value.mv_data + index * sizeof word, sizeof word);
    return word;
}

typedef struct FreeCount {
    size_t from; /* the first page to count */
    size_t pages;
} FreeCount;

static bool count_record(const MDB_envinfo *info, MDB_val key, MDB_val list, FreeCount *count)
{
    if (key.mv_size != sizeof(size_t) || word_at(key, 0) > info->me_last_txnid ||
        list.mv_size < sizeof(size_t) || word_at(list, 0) >= list.mv_size / sizeof(size_t)) {
        return false;
    }
    size_t above = info->me_last_pgno + 1;
    for (size_t i = 1; i <= word_at(list, 0); i++) {
        size_t page = word_at(list, i);
        if (page >= above || page < HEADER_PAGES) {
            return false;
        }
        count->pages += page >= count->from;
        above = page;
    }
    return true;
}

static int count_free_pages(const Database *database, FreeCount *count)
{
    MDB_envinfo info;
    MDB_txn *txn = NULL;
    MDB_cursor *cursor = NULL;
    int error = mdb_env_info(database->env, &info);
    error = error ? error : mdb_txn_begin(database->env, NULL, MDB_RDONLY, &txn);
    error = error ? error : mdb_cursor_open(txn, FREE_TABLE, &cursor);
    MDB_val key;
    MDB_val list;
    while (!error && !(error = mdb_cursor_get(cursor, &key, &list, MDB_NEXT))) {
        error = count_record(&info, key, list, count) ? 0 : MDB_CORRUPTED;
        guard_note_progress();
    }
    mdb_cursor_close(cursor);
    mdb_txn_abort(txn);
    return table_unless_absent(error);
}

int pages_check_free_list(const Database *database)
{
    return count_free_pages(database, &(FreeCount){0});
}

/* A commit extends the file over the free pages that LMDB did not write, but a kill or a power cut
 * can come just before that. */
int pages_check_length(const Database *database)
{
    MDB_envinfo info;
    mdb_env_info(database->env, &info);
    if (info.me_last_pgno >= SIZE_MAX / database->page_size) {
        return MDB_CORRUPTED; /* the length would wrap round */
    }
    struct stat status; /* a size that cannot be read is no sign of damage */
    if (fstat(database->file, &status) < 0) {
        return errno;
    }
    uint64_t size = (uint64_t)status.st_size;
    uint64_t expected = pages_expected_size(database);
    if (size >= expected) {
        return 0;
    }
    /* Extended first, so that the list can be read even if it lay in the missing part. */
    if (size % database->page_size != 0) {
        return DATABASE_SHORT;
    }
    if (ftruncate(database->file, (off_t)expected) < 0) {
        return errno == EFBIG || errno == EINVAL ? DATABASE_SHORT : errno;
    }
    FreeCount missing = {.from = size / database->page_size};
    if (!count_free_pages(database, &missing) &&
        missing.pages == (expected - size) / database->page_size) {
        return 0;
    }
    return ftruncate(database->file, (off_t)size) < 0 ? errno : DATABASE_SHORT;
}

int pages_check_counts(const Database *database, const Tables *tables)
{
    uint64_t left = pages_expected_size(database) / database->page_size;
    for (int table = 0; table < TABLE_COUNT; table++) {
        MDB_stat stat;
        int error = mdb_stat(tables->txn, tables->handles[table], &stat);
        if (error) {
            return error;
        }
        uint64_t pages = stat.ms_branch_pages + stat.ms_leaf_pages + stat.ms_overflow_pages;
        if (pages > left) {
            return MDB_CORRUPTED;
        }
        left -= pages;
    }
    return 0;
}

int pages_check_chunk(const Database *database, const Tables *tables, ChunkKey key)
{
    MDB_val chunk;
    int error = mdb_get(tables->txn, tables->handles[TABLE_CHUNKS], &FORMAT_VAL(key), &chunk);
    uint32_t pages = 1;
    if (!error && chunk.mv_size > database->page_size / 2) {
        /* It has a page to itself, whose header ends with the count. */
        memcpy(&pages, (const char *)chunk.mv_data - sizeof pages, sizeof pages);
    }
    return pages == 1 ? error : MDB_CORRUPTED;
}

/* Looks at each possible page size, since the first head's word for it may be what is damaged.
 * Gives the page size, 0 if there is no second head, or -1 if the file cannot be read. */
static long find_second_head(int file, const PagesHead *first, PagesHead *second)
{
    for (long size = MIN_PAGE_SIZE; size <= MAX_PAGE_SIZE; size *= 2) {
        ssize_t got = pread(file, second, sizeof *second, size);
        if (got < 0) {
            return -1;
        }
        if (got == sizeof *second && second->magic == first->magic && second->page.number == 1) {
            return size;
        }
    }
    return 0;
}

static bool is_plausible(const PagesHead *head, uint64_t page_size, uint64_t file_size)
{
    return head->free_list.page_size == page_size &&
           head->last_page < (2 * file_size + MAX_UNWRITTEN) / page_size;
}

int pages_explain_refusal(const Database *database, int error)
{
    int file = open(database->path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return error;
    }
    PagesHead first;
    PagesHead second;
    struct stat status;
    bool known = fstat(file, &status) == 0 && pread(file, &first, sizeof first, 0) == sizeof first;
    long page_size = known ? find_second_head(file, &first, &second) : -1;
    close(file);
    if (page_size < 0) {
        return error;
    }
    if (page_size == 0 || first.version != second.version) {
        return MDB_CORRUPTED;
    }
    /* Of another version's head, nothing more is known. */
    bool sound = first.version != LMDB_VERSION ||
                 (is_plausible(&first, (uint64_t)page_size, (uint64_t)status.st_size) &&
                  is_plausible(&second, (uint64_t)page_size, (uint64_t)status.st_size));
    return sound ? error : MDB_CORRUPTED;
}
