/*
 * A small cache in which the input changes keys, records and a denial's file, each with its
 * checksum made right again. The store then has to serve, list, add to and clear it.
 */
#include <endian.h>
#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/deny.h"
#include "store/deny_list.h"
#include "store/entries.h"
#include "store/selection.h"
#include "tests/fuzz/targets/fuzz.h"

enum { OWNER = 1000, ENTRIES = 6, MOST_EDITS = 8, ROOM = 1 << 17 };

typedef enum Action { SET, ADD, BORROW, RESIZE, REKEY, DELETE, ACTION_COUNT } Action;

/* The input is an array of these. */
typedef struct Edit {
    uint8_t table; /* TABLE_COUNT stands for the denial's file */
    uint8_t row;
    uint8_t action;
    uint8_t offset;
    uint8_t bytes[4];
} Edit;

typedef struct Row {
    uint8_t key[64];
    size_t key_size;
    uint8_t value[ROOM];
    size_t size;
} Row;

/* What the cache folder held before any damage, parents first. */
typedef struct Saved {
    char path[128];
    uint8_t *bytes; /* NULL for a folder */
    size_t size;
} Saved;

static Saved saved[8];
static size_t saved_count;
static const Saved *denial_file;

/* In memory, since each input syncs several times. */
static char folder[] = "/dev/shm/spvcache-fuzz-XXXXXX";
static const StoreConfig config = {.state_directory = folder,
                                   .directory = folder,
                                   .max_size = STORE_MIN_SIZE,
                                   .optimizer_version = 1};

/* Among them are originals with two results, and short and long requests. */
static StoreKey key_of(int number)
{
    static uint8_t bytes[6000] = {1, 2, 3};
    StoreKey key = {.owner = OWNER + (number == ENTRIES - 1),
                    .module = {bytes, number < 2 ? sizeof bytes : 40 * (size_t)number},
                    .request = {bytes, number % 3 * 600}};
    key.hash = store_hash(key.module.data, key.module.size);
    return key;
}

static void put(Store *store, int number)
{
    StoreKey key = key_of(number);
    StoreResult result = {.reason = {"reason", 6}, .application = {"game", 4}};
    result.outcome = number % 4 == 2 || number == 1 ? STORE_DENIED : STORE_OPTIMIZED;
    if (result.outcome == STORE_OPTIMIZED)
        result.code = key.module;
    store_put(store, &key, &result, STORE_USE_APPLICATION);
}

static StoreDenial denial_of(int number)
{
    return (StoreDenial){.owner = OWNER, .hash = key_of(number).hash, .text = {"note", 4}};
}

static Store *open_store(void)
{
    Store *store = NULL;
    char message[STORE_MESSAGE_SIZE];
    FUZZ_ASSERT(store_open(&config, &store, message) == STORE_OPENED);
    return store;
}

static void fill(void)
{
    Store *store = open_store();
    for (int number = 0; number < ENTRIES; number++)
        put(store, number);
    FUZZ_ASSERT(store_flush(store));
    StoreDenial denial = denial_of(3);
    store_deny_add(store, &denial, &(StoreDenyResult){0});
    store_close(store);
}

static int save_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    FUZZ_ASSERT(saved_count < sizeof saved / sizeof *saved);
    Saved *entry = &saved[saved_count++];
    snprintf(entry->path, sizeof entry->path, "%s", path);
    if (kind == FTW_F) {
        int fd = open(path, O_RDONLY);
        entry->size = info->st_size;
        entry->bytes = malloc(entry->size + 1);
        FUZZ_ASSERT(read(fd, entry->bytes, entry->size) == info->st_size && close(fd) == 0);
        denial_file = walk->level == 2 ? entry : denial_file;
    }
    return 0;
}

static void restore(const Saved *entry)
{
    if (!entry->bytes) {
        FUZZ_ASSERT(mkdir(entry->path, 0700) == 0);
        return;
    }
    int fd = open(entry->path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    FUZZ_ASSERT(write(fd, entry->bytes, entry->size) == (ssize_t)entry->size && close(fd) == 0);
}

static void change(Row *row, const Edit *edit, size_t offset, size_t most)
{
    uint8_t *place = row->value + offset % (row->size + 1);
    switch (edit->action % ACTION_COUNT) {
    case SET:
        memcpy(place, edit->bytes, sizeof edit->bytes);
        break;
    case ADD:
        *place += edit->bytes[0];
        break;
    case BORROW: /* so that ids and sizes turn up in the wrong field */
        memmove(place, row->value + edit->bytes[0] % (row->size + 1), sizeof(uint64_t));
        break;
    case RESIZE:
        row->size = (edit->bytes[0] | edit->bytes[1] << 8) % (most + 1);
        break;
    case REKEY:
        row->key[offset % row->key_size] += edit->bytes[0];
        row->key_size += (edit->bytes[1] == 1) - (edit->bytes[1] == 2 && row->key_size > 1);
        break;
    default:
        break;
    }
}

/* Whose record it is cannot be told from its number, so the index is searched. */
static int renew_checksums(void *context, const EntryKey *key, const IndexValue *value)
{
    enum { CONTENT_CHECKSUM = 8, DETAILS_SIZE = 20, DETAILS = 24 };
    Row *row = context;
    uint64_t number;
    uint32_t details;
    memcpy(&number, row->key, sizeof number);
    memcpy(&details, row->value + DETAILS_SIZE, sizeof details);
    number = be64toh(number);
    if ((number != value->result && number != value->original) ||
        DETAILS + (size_t)details > row->size)
        return 0;
    uint64_t sum = digest_checksum(row->value + DETAILS + details, row->size - DETAILS - details);
    memcpy(row->value + CONTENT_CHECKSUM, &sum, sizeof sum);
    sum = digest_checksum(key, number == value->result ? sizeof *key : ORIGINAL_KEY_SIZE);
    sum = digest_extend(sum, row->value + CONTENT_CHECKSUM, DETAILS - CONTENT_CHECKSUM + details);
    memcpy(row->value, &sum, sizeof sum);
    return ERROR_STOP;
}

static void edit_table(const Transaction *transaction, Table table, const Edit *edit, Row *row)
{
    MDB_txn *txn = transaction->txn;
    MDB_dbi handle = transaction_table(transaction, table);
    MDB_cursor *cursor = NULL;
    MDB_val key;
    MDB_val value = {0};
    FUZZ_ASSERT(mdb_cursor_open(txn, handle, &cursor) == 0);
    int error = 0;
    for (int i = 0; i <= edit->row % 16 && !error; i++)
        error = mdb_cursor_get(cursor, &key, &value, MDB_NEXT);
    bool sealed =
        (table == TABLE_META || table == TABLE_OWNERS) && value.mv_size >= sizeof(uint64_t);
    if (error) { /* past the last there is a new one */
        memcpy(row->key, edit->bytes, sizeof edit->bytes);
        row->key_size = sizeof(uint64_t);
    } else {
        memcpy(row->key, key.mv_data, row->key_size = key.mv_size);
        memcpy(row->value, value.mv_data, value.mv_size);
        row->size = value.mv_size - (sealed ? sizeof(uint64_t) : 0);
    }
    mdb_cursor_close(cursor);
    change(row, edit, edit->offset, ROOM / 64);
    if (table == TABLE_RECORDS)
        entries_walk(transaction, (EntryKey){0}, 0, renew_checksums, row);
    key = (MDB_val){row->key_size, row->key};
    value = (MDB_val){row->size, row->value};
    if (edit->action % ACTION_COUNT == DELETE)
        mdb_del(txn, handle, &key, NULL);
    else if (sealed)
        sealed_put(txn, handle, key, value);
    else
        mdb_put(txn, handle, &key, &value, 0);
}

static void edit_denial(const Edit *edit, Row *row)
{
    int fd = open(denial_file->path, O_RDWR);
    ssize_t size = read(fd, row->value, ROOM / 2);
    FUZZ_ASSERT(size >= 0);
    row->size = size;
    row->key_size = 1;
    change(row, edit, edit->offset + 256 * (edit->row % 4), ROOM / 64);
    uint64_t checksum = digest_extend(0, row->value, offsetof(DenialRecord, checksum));
    memcpy(row->value + offsetof(DenialRecord, checksum), &checksum, sizeof checksum);
    FUZZ_ASSERT(ftruncate(fd, 0) == 0 && pwrite(fd, row->value, row->size, 0) >= 0);
    close(fd);
}

static void damage(const Edit *edits, size_t count)
{
    static Row row;
    DatabaseOptions options = {open(folder, O_RDONLY), CACHE_FILE, .max_size = STORE_MIN_SIZE};
    Database *database = NULL;
    Transaction tables = {0};
    FUZZ_ASSERT(!database_open(&options, &database) && !transaction_begin(database, 0, 0, &tables));
    for (size_t i = 0; i < count && i < MOST_EDITS; i++) {
        Table table = edits[i].table % (TABLE_COUNT + 1);
        memset(&row, 0, sizeof row);
        if (table == TABLE_COUNT)
            edit_denial(&edits[i], &row);
        else
            edit_table(&tables, table, &edits[i], &row);
    }
    FUZZ_ASSERT(mdb_txn_commit(tables.txn) == 0);
    database_close(database);
    close(options.folder);
}

static void look_up(Store *store, int number)
{
    StoreKey key = key_of(number);
    StoreHit hit = {0};
    if (store_get(store, &key, STORE_USE_APPLICATION, &hit) == STORE_HIT) {
        fuzz_touch(hit.code.data, hit.code.size);
        fuzz_touch(hit.reason.data, hit.reason.size);
    }
    StoreBytes original;
    if (store_get_original(store, key.owner, hit.ticket, &original))
        fuzz_touch(original.data, original.size);
}

static bool read_denial(void *context, const StoreDenial *denial)
{
    (void)context;
    fuzz_touch(denial->text.data, denial->text.size);
    fuzz_touch(denial->application.data, denial->application.size);
    fuzz_touch(denial->request.data, denial->request.size);
    return true;
}

static bool read_entry(void *context, const StoreEntry *entry)
{
    (void)context;
    fuzz_touch(entry->key.request.data, entry->key.request.size);
    fuzz_touch(entry->result.reason.data, entry->result.reason.size);
    fuzz_touch(entry->result.application.data, entry->result.application.size);
    return true;
}

static void list_and_remove(Store *store)
{
    StoreSelection all = {.owner = OWNER, .used_before = UINT64_MAX};
    store_list_slice(store, &all, read_entry, NULL);
    StoreHash hash = key_of(1).hash;
    StoreSelection one = {.owner = OWNER, .hash = &hash, .used_before = UINT64_MAX};
    store_remove(store, &one);
}

static void use(void)
{
    Store *store = open_store();
    for (int number = 0; number < ENTRIES; number++)
        look_up(store, number);
    store_deny_list(store, OWNER, read_denial, NULL, &(StoreDenyResult){0});
    for (int number = 2; number <= 3; number++) {
        StoreDenial denial = denial_of(number);
        StoreDenyResult result = {0};
        store_deny_get(store, &denial, &result);
        fuzz_touch(result.module, result.module ? result.module_size : 0);
        free(result.module);
        store_deny_remove(store, &denial, &(StoreDenyResult){0});
    }
    list_and_remove(store);
    put(store, 0);
    put(store, ENTRIES);
    store_flush(store);
    store_stats(store, OWNER, &(StoreStats){0});
    store_clear(store, OWNER, &(uint64_t){0});
    store_close(store);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (size_t i = 0; i < saved_count; i++)
        restore(&saved[i]);
    if (!saved_count) {
        FUZZ_ASSERT(mkdtemp(folder));
        fill();
        FUZZ_ASSERT(nftw(folder, save_entry, 4, FTW_PHYS) == 0 && denial_file);
    }
    damage((const Edit *)data, size / sizeof(Edit));
    use();
    FUZZ_ASSERT(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0);
    return 0;
}
