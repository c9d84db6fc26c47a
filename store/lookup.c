/* The loop's gets and puts. Each looks among the puts that wait, and then in the last commit. */
#include "store/state.h"

enum {
    APPLICATION_DELAY_MS = 50, /* for more puts to share the commit */
    BACKGROUND_DELAY_MS = 5000,
};

/* Past the first three the caller should hold back; past the last, puts are dropped. The
 * largest entry, of twice 64 MiB, still fits on top of a backlog. Sizes are beyond one batch. */
enum {
    BACKLOG_UNPACKED = 16 << 20,
    BACKLOG_SIZE = 24 << 20,
    BACKLOG_TOUCHES = MAX_TOUCHES / 4 * 3,
    MAX_QUEUE_SIZE = 176 << 20,
};

/* ---- With the lock held ---- */

static bool has_file(const Store *store)
{
    return store->database && !store->file_is_gone;
}

/* A key that has its module gets the digest. */
static EntryKey entry_key_of(Store *store, StoreKey *key)
{
    StoreKey in_file = *key;
    in_file.owner = state_owner_in_file(store, key->owner);
    if (!key->module.data) {
        return record_entry_key(in_file.owner, key->ticket, key->request);
    }
    key->digest = digest_module(&store->tickets, &in_file);
    return record_entry_key(in_file.owner, key->digest.ticket, key->request);
}

/* NULL if there is no room to remember it. */
static Touch *touch(Store *store, const EntryKey *key)
{
    Touches *touches = &store->touches;
    size_t before = touches_count(touches);
    Touch *touch = store->folder.read_only ? NULL : touches_add(touches, key);
    if (touches_count(touches) != before && (before == 0 || before == MAX_TOUCHES / 2)) {
        state_schedule(store, before == 0 ? BACKGROUND_DELAY_MS : 0);
    }
    return touch;
}

static void check_for_damage(Store *store, const EntryKey *key, int error)
{
    if (error != ERROR_BAD_RECORD && (error == MDB_NOTFOUND || !error_is_damage(error))) {
        return;
    }
    store->totals.damaged++;
    state_add_loss(store, (Loss){key->owner, .lost_until = state_tick(store)});
    Touch *noted = touch(store, key);
    if (noted) {
        noted->damaged = true;
        state_schedule(store, APPLICATION_DELAY_MS);
    }
}

static int find_original(Store *store, const EntryKey *key, Original *original)
{
    const Put *put = set_find(&store->queue.by_original, key, ORIGINAL_KEY_SIZE);
    if (put) {
        *original = put->entry.original;
        return 0;
    }
    return has_file(store) ? entries_find_original(&store->snapshot, key, original, NULL)
                           : MDB_NOTFOUND;
}

/* `put` gets the one that has the result, or NULL if the file has. */
static int find_result(Store *store, const EntryKey *key, Result *result, Put **put)
{
    if ((*put = set_find(&store->queue.by_entry, key, sizeof *key))) {
        *result = (*put)->entry.result;
        return 0;
    }
    IndexValue value;
    int error = has_file(store) ? entries_find(&store->snapshot, key, &value) : MDB_NOTFOUND;
    return error ? error : entries_read_result(&store->snapshot, key, value.result, result);
}

/* What is verified and sent is the loop's own copy, which nobody can change in between. */
static int copy_content(Reader *reader, Content *content)
{
    uint8_t *copy = scratch_reserve(&reader->copy, content->bytes.size);
    if (copy && content->bytes.size > 0) {
        memcpy(copy, content->bytes.data, content->bytes.size);
    }
    content->bytes.data = copy;
    return copy ? 0 : ENOMEM;
}

/* False if a warm-up, which relies on its hit to keep the entry, must not have one. */
static bool note_use(Store *store, const EntryKey *key, Put *put, StoreUse use)
{
    bool by_application = use == STORE_USE_APPLICATION;
    bool may_go = put ? put->use == STORE_USE_REDO : !!tree_find(&store->evicted, key, sizeof *key);
    if (use == STORE_USE_WARM_UP || (may_go && !by_application)) {
        return !may_go;
    }
    LastUse now = state_tick(store) | (by_application ? USED_BY_APPLICATION : 0);
    if (put) {
        /* The writer may or may not have read this yet, so a touch is noted as well. */
        put->entry.last_use = record_better_use(put->entry.last_use, now);
    }
    Touch *noted = touch(store, key);
    if (noted) {
        noted->use = record_better_use(noted->use, now);
    }
    return noted || by_application || store->folder.read_only;
}

static bool same_bytes(StoreBytes a, StoreBytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static int take_result(Store *store, const EntryKey *key, StoreBytes request, StoreUse use,
                       Result *result)
{
    Put *put;
    int error = find_result(store, key, result, &put);
    if (error) {
        return error;
    }
    if (result->fields.optimizer_version != store->config.optimizer_version ||
        !same_bytes(result->request, request) || !note_use(store, key, put, use)) {
        return MDB_NOTFOUND;
    }
    result->reason.data = memcpy(store->reader.reason, result->reason.data, result->reason.size);
    return 0;
}

/* ---- Gets ---- */

/* With `wanted` false, `module` gets only the size. */
static int unpack(Reader *reader, Packing packing, const Content *content, bool wanted,
                  StoreBytes *module)
{
    if (!record_content_is_sound(content)) {
        return ERROR_BAD_RECORD;
    }
    *module = (StoreBytes){wanted ? content->bytes.data : NULL, content->size};
    if (!wanted || !content->packed || content->size == 0) {
        return 0;
    }
    int error = packer_unpack(&reader->packer, packing, content->bytes, content->size, module);
    return error == EBADMSG ? ERROR_BAD_RECORD : error;
}

static int unpack_result(Reader *reader, const EntryKey *key, const Content *content, bool wanted,
                         StoreBytes *code)
{
    int error = unpack(reader, PACKING_FAST, content, wanted, code);
    if (!error && wanted) {
        recent_note_code(&reader->recent_code, key, content, code->data);
    }
    return error;
}

/* A ticket holds only the start of the hash, which is enough to tell denied modules from others. */
static bool is_denied(Store *store, const StoreKey *key)
{
    return key->module.data
               ? deny_list_has(&store->deny_list, key->owner, &key->hash, sizeof key->hash)
               : deny_list_has(&store->deny_list, key->owner, &key->ticket, TICKET_HASH_BYTES);
}

static StoreLookup look_up(Store *store, StoreKey *key, StoreUse use, bool with_code, StoreHit *hit)
{
    bool denied = is_denied(store, key);
    Result result;
    pthread_mutex_lock(&store->lock);
    EntryKey entry = entry_key_of(store, key);
    int error = denied ? MDB_NOTFOUND : take_result(store, &entry, key->request, use, &result);
    Reader *reader = &store->reader;
    StoreBytes code = {0};
    if (!error && with_code) {
        code = (StoreBytes){recent_find_code(&reader->recent_code, &entry, &result.code),
                            result.code.size};
    }
    error = error || code.data ? error : copy_content(reader, &result.code);
    pthread_mutex_unlock(&store->lock);

    if (!error && !code.data) {
        error = unpack_result(reader, &entry, &result.code, with_code, &code);
    }
    if (!error) {
        *hit = (StoreHit){.ticket = entry.ticket,
                          .digest = key->digest,
                          .outcome = (StoreOutcome)result.fields.outcome,
                          .code = code,
                          .reason = result.reason,
                          .reason_code = result.fields.reason_code,
                          .module_size = result.fields.module_size,
                          .optimizer_nanoseconds = result.fields.optimizer_nanoseconds};
        return STORE_HIT;
    }
    Original original;
    pthread_mutex_lock(&store->lock);
    check_for_damage(store, &entry, error);
    bool known = find_original(store, &entry, &original) == 0;
    pthread_mutex_unlock(&store->lock);
    *hit = (StoreHit){.ticket = known ? entry.ticket : STORE_NO_TICKET, .digest = key->digest};
    if (!known && !key->module.data) {
        return STORE_UNKNOWN_TICKET;
    }
    return denied ? STORE_DENIED_BY_USER : STORE_MISS;
}

StoreLookup store_get(Store *store, const StoreKey *key, StoreUse use, StoreHit *hit)
{
    Recent *modules = &store->reader.recent_modules;
    StoreKey digested = *key;
    if (key->module.data) {
        digested.digest = recent_find_digest(modules, key);
    }
    StoreLookup lookup = look_up(store, &digested, use, true, hit);
    if (key->module.data && lookup == STORE_HIT) {
        recent_note_digest(modules, key, digested.digest);
    }
    return lookup;
}

StoreLookup store_find(Store *store, const StoreKey *key, StoreUse use, StoreHit *hit)
{
    StoreKey digested = *key;
    return look_up(store, &digested, use, false, hit);
}

bool store_get_original(Store *store, uint32_t owner, StoreTicket ticket, StoreBytes *module)
{
    Original original;
    pthread_mutex_lock(&store->lock);
    EntryKey key = entry_key_of(store, &(StoreKey){.owner = owner, .ticket = ticket});
    int error = find_original(store, &key, &original);
    error = error ? error : copy_content(&store->reader, &original.module);
    pthread_mutex_unlock(&store->lock);

    error = error ? error : unpack(&store->reader, PACKING_SMALL, &original.module, true, module);
    if (error) {
        pthread_mutex_lock(&store->lock);
        check_for_damage(store, &key, error);
        pthread_mutex_unlock(&store->lock);
    }
    return !error;
}

size_t store_describe_original(Store *store, uint32_t owner, StoreTicket ticket, StoreHash *hash)
{
    Original original;
    pthread_mutex_lock(&store->lock);
    EntryKey key = entry_key_of(store, &(StoreKey){.owner = owner, .ticket = ticket});
    bool found = find_original(store, &key, &original) == 0;
    pthread_mutex_unlock(&store->lock);
    *hash = found ? original.hash : (StoreHash){0};
    return found ? original.module.size : 0;
}

void store_trim(Store *store)
{
    put_memory_trim(&store->new_puts);
    scratch_free(&store->reader.copy);
    packer_free(&store->reader.packer);
    recent_free(&store->reader.recent_code);
    recent_free(&store->reader.recent_modules);
}

/* ---- Puts ---- */

/* With the lock held. Completes the put's key and what it says of its original. */
static int admit(Store *store, const StoreKey *key, Put *put)
{
    FileEntry *entry = &put->entry;
    if (!store->database || store->folder.read_only) {
        if (!store->database) {
            state_schedule(store, STATE_REOPEN_DELAY_MS);
        }
        return ERROR_READ_ONLY;
    }
    if (put_size(put) > state_room(store)) {
        return ERROR_NO_ROOM;
    }
    StoreKey digested = *key;
    entry->key = entry_key_of(store, &digested);
    Original original;
    bool has_original = find_original(store, &entry->key, &original) == 0;
    if (store->queue.size + put_size(put) > state_batch_size(store) + MAX_QUEUE_SIZE ||
        (!has_original && !key->module.data)) {
        return ENOBUFS;
    }
    if (!key->module.data) {
        entry->result.fields.module_size = (uint32_t)original.module.size;
    }
    Result old;
    Put *earlier;
    put->adds_entry = !has_original || find_result(store, &entry->key, &old, &earlier) != 0;
    put->added_bytes = (int64_t)record_counted_bytes(&entry->result) -
                       (put->adds_entry ? 0 : (int64_t)record_counted_bytes(&old)) +
                       (has_original ? 0 : (int64_t)key->module.size);
    return put_queue_add(&store->queue, put) ? 0 : ENOMEM;
}

StoreTicket store_put(Store *store, const StoreKey *key, const StoreResult *result, StoreUse use)
{
    bool by_application = use == STORE_USE_APPLICATION;
    uint64_t now = state_tick(store);
    Put *put = put_create(&store->new_puts, key, result, store->config.optimizer_version, now);
    if (put) {
        put->use = use;
        /* With the lowest rank, a redone entry keeps the one that it has. */
        put->entry.last_use =
            use == STORE_USE_REDO ? 0 : now | (by_application ? USED_BY_APPLICATION : 0);
    }
    pthread_mutex_lock(&store->lock);
    int error = put ? admit(store, key, put) : ENOMEM;
    StoreTicket ticket = error ? STORE_NO_TICKET : put->entry.key.ticket;
    if (error) {
        state_drop_put(store, record_owner_key(key->owner), use, error == ERROR_NO_ROOM);
    } else {
        state_schedule(store, by_application ? APPLICATION_DELAY_MS : BACKGROUND_DELAY_MS);
    }
    if (store->queue.unpacked_size >= QUEUE_ENOUGH_TO_PACK) {
        pthread_cond_signal(&store->work);
    }
    pthread_mutex_unlock(&store->lock);
    put_destroy(error ? put : NULL);
    return ticket;
}

bool store_backlogged(Store *store)
{
    pthread_mutex_lock(&store->lock);
    bool backlogged = store->queue.unpacked_size > BACKLOG_UNPACKED ||
                      store->queue.size > state_batch_size(store) + BACKLOG_SIZE ||
                      touches_count(&store->touches) > BACKLOG_TOUCHES;
    pthread_mutex_unlock(&store->lock);
    return backlogged;
}
