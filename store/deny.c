/* The calls of the deny list. Only the writer changes the set, so it reads it without the lock. */
#include "store/deny.h"

#include "store/denial_files.h"
#include "store/failures.h"
#include "store/shared.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Call {
    Store *store;
    void (*task)(void *call);
    const StoreDenial *denial;
    DenialKey key;
    FailureFilter filter;
    StoreDenyResult *result;
    size_t removed;
    bool has_failures;
    StoreDenialVisitor *visit;
    void *context;
} Call;

bool store_is_denied(Store *store, uint32_t owner, const StoreHash *hash)
{
    pthread_mutex_lock(&store->lock);
    bool denied = denials_find(&store->denials, denials_key(owner, hash));
    pthread_mutex_unlock(&store->lock);
    return denied;
}

bool store_deny_wants_original(Store *store, uint32_t owner, const StoreHash *hash)
{
    pthread_mutex_lock(&store->lock);
    Denial *denial = denials_find(&store->denials, denials_key(owner, hash));
    bool wants = denial && !denial->offered && denial->module_size == 0;
    if (wants) {
        denial->offered = true;
    }
    pthread_mutex_unlock(&store->lock);
    return wants;
}

static int folder_of(const Call *call)
{
    return call->store->denial_folder.parent;
}

static void end_with(StoreDenyResult *result, StoreDenyStatus status, const char *message)
{
    result->status = status;
    snprintf(result->message, sizeof result->message, "%s", message);
}

static void fail(const Call *call, int error)
{
    call->result->status = STORE_DENY_FAILED;
    const Store *store = call->store;
    denial_folder_describe(&store->denial_folder, &store->database, error, call->result->message);
}

/* A change that is not durable is still in force, so that memory and folder agree. */
static void make_durable(const Call *call)
{
    int error = denial_files_sync(folder_of(call));
    if (error) {
        fail(call, error);
    }
}

static void run_if_loaded(void *context)
{
    Call *call = context;
    if (call->store->denials_error) {
        fail(call, call->store->denials_error);
    } else {
        call->task(call);
    }
}

/* Has the writer do the task. False if that failed. */
static bool run(Call *call, void (*task)(void *call))
{
    Store *store = call->store;
    call->key = denials_key(call->denial->owner, &call->denial->hash);
    call->filter = (FailureFilter){call->denial->owner, store->optimizer_version};
    call->task = task;
    store_run_command(store, &(Command){.task = run_if_loaded, .context = call});
    return call->result->status == STORE_DENY_DONE;
}

/* From the denial's file, or else from the cache. The caller frees it. */
static int find_original(const Call *call, void **module, size_t *size)
{
    const Database *database = &call->store->database;
    int error = denial_files_read_module(folder_of(call), call->key, module, size);
    if (!error && !*module) {
        *size = failures_original(database, call->key, module);
    }
    return error;
}

/* Leaves the field as it is if there is no text. */
static void set_text(char field[FORMAT_MAX_TEXT], uint8_t *size, StoreBytes text)
{
    if (text.size > 0) {
        *size = text.size < FORMAT_MAX_TEXT ? (uint8_t)text.size : FORMAT_MAX_TEXT;
        memset(field, 0, FORMAT_MAX_TEXT);
        memcpy(field, text.data, *size);
    }
}

/* `module_size` gets that of the original in the file, which may take `room` bytes. */
static int write_file(const Call *call, uint64_t room, uint64_t *module_size)
{
    Database *database = &call->store->database;
    denial_folder_open(&call->store->denial_folder, database, true);
    DenialRecord record;
    int error = denial_files_read(folder_of(call), call->key, &record);
    if (error) {
        return error == DENIAL_NEWER ? 0 : error;
    }
    record.time = record.time ? record.time : database_tick(database);
    set_text(record.note, &record.note_size, call->denial->text);
    set_text(record.application, &record.application_size, call->denial->application);
    StoreBytes module = call->denial->module;
    void *found = NULL;
    if (module.size == 0) {
        error = find_original(call, &found, &module.size);
        module.data = found;
    }
    *module_size = module.size = module.size <= room ? module.size : 0;
    error = error ? error : denial_files_write(folder_of(call), call->key, record, module);
    free(found);
    return error;
}

static void add(void *context)
{
    const Call *call = context;
    Store *store = call->store;
    pthread_mutex_lock(&store->lock);
    bool reserved = denials_reserve(&store->denials);
    pthread_mutex_unlock(&store->lock);
    const Denial *known = denials_find(&store->denials, call->key);
    DenialSummary own = denials_summarize(&store->denials, call->filter.owner);
    if (!known && own.count >= STORE_MAX_DENIALS) {
        call->result->status = STORE_DENY_FAILED;
        snprintf(call->result->message, STORE_MESSAGE_SIZE,
                 "the deny list is full at %d shaders; remove some first", STORE_MAX_DENIALS);
        return;
    }
    uint64_t size = known ? known->module_size : 0;
    uint64_t others = own.module_bytes - size;
    uint64_t room = others < STORE_MAX_DENIED_BYTES ? STORE_MAX_DENIED_BYTES - others : 0;
    int error = reserved ? write_file(call, room, &size) : ENOMEM;
    if (error) {
        fail(call, error);
        return;
    }
    pthread_mutex_lock(&store->lock);
    denials_add(&store->denials, call->key)->module_size = size;
    if (!known) {
        store_lose(store, (Loss){.owner = call->filter.owner}); /* a warm-up's answers are stale */
    }
    pthread_mutex_unlock(&store->lock);
    make_durable(call);
}

void store_deny_add(Store *store, const StoreDenial *denial, StoreDenyResult *result)
{
    run(&(Call){.store = store, .denial = denial, .result = result}, add);
}

static void complete(void *context)
{
    const Call *call = context;
    if (denials_find(&call->store->denials, call->key)) {
        add(context);
    }
}

void store_deny_complete(Store *store, const StoreDenial *denial, StoreDenyResult *result)
{
    run(&(Call){.store = store, .denial = denial, .result = result}, complete);
}

static void lift(void *context)
{
    Call *call = context;
    Store *store = call->store;
    if (!denials_find(&store->denials, call->key)) {
        return;
    }
    int error = denial_files_delete(folder_of(call), call->key);
    if (error) {
        fail(call, error);
        return;
    }
    pthread_mutex_lock(&store->lock);
    call->removed += denials_remove(&store->denials, call->key);
    store_lose(store, (Loss){.owner = call->filter.owner});
    pthread_mutex_unlock(&store->lock);
    make_durable(call);
}

static int forget_failures(Batch *batch, void *context)
{
    Call *call = context;
    return failures_remove(batch, call->filter, &call->key.hash, &call->removed);
}

static bool has_failures(const Call *call)
{
    return failures_exist(&call->store->database, call->filter, &call->key.hash);
}

static void lift_and_look(void *context)
{
    Call *call = context;
    lift(call);
    call->has_failures = has_failures(call);
}

void store_deny_remove(Store *store, const StoreDenial *denial, StoreDenyResult *result)
{
    Call call = {.store = store, .denial = denial, .result = result};
    if (!run(&call, lift_and_look)) {
        return;
    }
    Command command = {.owner = denial->owner, .change = forget_failures, .context = &call};
    if (call.has_failures && !store_run_command(store, &command)) {
        result->status = STORE_DENY_FAILED;
        store_copy_problem(store, result->message);
    } else if (call.removed == 0) {
        end_with(result, STORE_DENY_NOT_FOUND, "it is not in the deny list");
    }
}

static void get(void *context)
{
    const Call *call = context;
    StoreDenyResult *result = call->result;
    if (!denials_find(&call->store->denials, call->key) && !has_failures(call)) {
        end_with(result, STORE_DENY_NOT_FOUND, "it is not in the deny list");
        return;
    }
    int error = find_original(call, &result->module, &result->module_size);
    if (error) {
        fail(call, error);
    } else if (!result->module) {
        end_with(result, STORE_DENY_NOT_FOUND,
                 "its bytes are not known; run the application again, or add the shader's file");
    }
}

void store_deny_get(Store *store, const StoreDenial *denial, StoreDenyResult *result)
{
    run(&(Call){.store = store, .denial = denial, .result = result}, get);
}

static bool show(const Call *call, const Denial *denial)
{
    const Database *database = &call->store->database;
    DenialRecord record;
    bool readable = denial_files_read(folder_of(call), denial->key, &record) == 0;
    size_t size = readable ? denial->module_size : 0;
    StoreDenial shown = {
        .owner = call->filter.owner,
        .hash = denial->key.hash,
        .by_user = true,
        .time = record.time,
        .module.size = size ? size : failures_original(database, denial->key, NULL),
        .text = {record.note, record.note_size},
        .application = {record.application, record.application_size},
    };
    return call->visit(call->context, &shown);
}

static void list(void *context)
{
    const Call *call = context;
    const Store *store = call->store;
    DenialSummary own = denials_summarize(&store->denials, call->filter.owner);
    for (size_t i = 0; i < own.count; i++) {
        if (!show(call, &store->denials.items[own.first + i])) {
            return;
        }
    }
    int error = failures_list(&store->database, call->filter, call->visit, call->context);
    if (error) {
        call->result->status = STORE_DENY_FAILED;
        database_describe(&store->database, error, "", call->result->message);
    }
}

void store_deny_list(Store *store, uint32_t owner, StoreDenialVisitor *visit, void *context,
                     StoreDenyResult *result)
{
    StoreDenial whose = {.owner = owner};
    Call call = {
        .store = store, .denial = &whose, .result = result, .visit = visit, .context = context};
    run(&call, list);
}
