/* A run of write transactions, each of bounded size, and the blobs that span them. */
#include "store/batch.h"

#include "store/digest.h"
#include "store/guard.h"
#include "store/pages.h"

enum {
    /* What LMDB puts before a value that has a page to itself, on 64-bit machines. */
    PAGE_HEADER_SIZE = 16,
    /* Old copies of the tables' upper pages, and LMDB's own lists. */
    FIXED_RESERVE = 256 << 10,
};

size_t batch_budget(uint64_t max_size)
{
    return max_size / 64 < BATCH_MAX_BUDGET ? (size_t)(max_size / 64) : BATCH_MAX_BUDGET;
}

uint64_t batch_room(uint64_t max_size)
{
    return max_size - 3 * batch_budget(max_size) - FIXED_RESERVE;
}

uint64_t batch_used(const Batch *batch)
{
    uint64_t pages = 0;
    for (int table = 0; table < TABLE_COUNT; table++) {
        MDB_stat stat;
        if (mdb_stat(batch->tables.txn, batch->tables.handles[table], &stat) == 0) {
            pages += stat.ms_branch_pages + stat.ms_leaf_pages + stat.ms_overflow_pages;
        }
    }
    return pages * batch->database->page_size;
}

int batch_begin(Batch *batch)
{
    batch->tables = batch->database->tables;
    batch->spent = 0;
    guard_note_progress();
    return mdb_txn_begin(batch->database->env, NULL, 0, &batch->tables.txn);
}

int batch_end(Batch *batch, int error)
{
    if (error || batch->spent == 0) {
        mdb_txn_abort(batch->tables.txn);
        batch->tables.txn = NULL;
        return error;
    }
    error = database_commit(batch->database, &batch->tables);
    if (!error) {
        batch->committed(batch->context);
    }
    return error;
}

int batch_spend(Batch *batch, size_t pages)
{
    batch->spent += pages * batch->database->page_size;
    if (batch->spent < batch->budget) {
        return 0;
    }
    int error = batch_end(batch, 0);
    return error ? error : batch_begin(batch);
}

int batch_loosen_blob(Batch *batch, const Blob *blob)
{
    IdKey key = format_id_key(blob->id);
    return blob->id ? table_put(&batch->tables, TABLE_LOOSE, FORMAT_VAL(key), (MDB_val){0}) : 0;
}

int batch_keep_blob(Batch *batch, const Blob *blob)
{
    IdKey key = format_id_key(blob->id);
    return blob->id ? table_delete(&batch->tables, TABLE_LOOSE, FORMAT_VAL(key)) : 0;
}

/* A chunk is one page, so any free page will do and churn cannot fragment the file. */
int batch_write_blob(Batch *batch, uint64_t id, StoreBytes bytes, Blob *blob)
{
    *blob = (Blob){.id = id, .size = bytes.size};
    size_t chunk_size = batch->database->page_size - PAGE_HEADER_SIZE;
    int error = batch_loosen_blob(batch, blob);
    uint32_t index = 0;
    for (size_t offset = 0; offset < bytes.size && !error; offset += chunk_size) {
        size_t left = bytes.size - offset;
        MDB_val chunk = {left < chunk_size ? left : chunk_size, (uint8_t *)bytes.data + offset};
        ChunkKey key = format_chunk_key(id, index++);
        blob->checksum = digest_extend(blob->checksum, chunk.mv_data, chunk.mv_size);
        error = mdb_put(batch->tables.txn, batch->tables.handles[TABLE_CHUNKS], &FORMAT_VAL(key),
                        &chunk, 0);
        error = error ? error : batch_spend(batch, 1);
    }
    return error;
}

static int remove_blob(Batch *batch, IdKey id)
{
    ChunkKey key;
    int error;
    while (!(error = table_first(&batch->tables, TABLE_CHUNKS, FORMAT_VAL(id), FORMAT_VAL(key)))) {
        error = pages_check_chunk(batch->database, &batch->tables, key);
        error = error ? error : table_delete(&batch->tables, TABLE_CHUNKS, FORMAT_VAL(key));
        error = error ? error : batch_spend(batch, 1);
        if (error) {
            return error;
        }
    }
    error =
        error != MDB_NOTFOUND ? error : table_delete(&batch->tables, TABLE_LOOSE, FORMAT_VAL(id));
    return error ? error : batch_spend(batch, 1);
}

int batch_sweep(Batch *batch)
{
    IdKey id;
    int error;
    while (!(error = table_first(&batch->tables, TABLE_LOOSE, (MDB_val){0}, FORMAT_VAL(id)))) {
        /* Its seal keeps a damaged key from naming a blob in use. */
        error = table_get(&batch->tables, TABLE_LOOSE, FORMAT_VAL(id), (MDB_val){0, &id}, NULL);
        error = error ? error : remove_blob(batch, id);
        if (error) {
            return error;
        }
    }
    return table_unless_absent(error);
}
