/* The calls of the deny list. Its failures are entries, and are reached through a selection. */
#include "store/deny.h"

#include "store/selection.h"
#include "store/writer.h"

#include <stdio.h>
#include <stdlib.h>

static DenialKey key_of(const StoreDenial *denial)
{
    return (DenialKey){record_owner_key(denial->owner), denial->hash};
}

bool store_is_denied(Store *store, uint32_t owner, const StoreHash *hash)
{
    return deny_list_has(&store->deny_list, owner, hash, sizeof *hash);
}

bool store_deny_wants_original(Store *store, uint32_t owner, const StoreHash *hash)
{
    DenyList *list = &store->deny_list;
    DenialKey key = {record_owner_key(owner), *hash};
    pthread_mutex_lock(&list->lock);
    Denial *denial = tree_find(&list->denials, &key, sizeof key);
    bool wants = denial && !denial->offered && denial->module_size == 0;
    if (wants) {
        denial->offered = true;
    }
    pthread_mutex_unlock(&list->lock);
    return wants;
}

static void end_with(StoreDenyResult *result, StoreDenyStatus status, const char *message)
{
    result->status = status;
    snprintf(result->message, sizeof result->message, "%s", message);
}

/* Takes the turn to write, which also guards the list's folder. Returns why that is of no use. */
static int enter(Store *store, bool will_write)
{
    DenyList *list = &store->deny_list;
    writer_take_turn(store);
    writer_catch_up(store);
    deny_list_open(list, &store->folder, will_write);
    return list->read_error || !will_write ? list->read_error : list->write_error;
}

static bool leave(Store *store, int error, StoreDenyResult *result)
{
    if (error) {
        result->status = STORE_DENY_FAILED;
        deny_list_describe(&store->deny_list, store->config.directory, error, result->message);
    }
    writer_end_turn(store);
    return result->status == STORE_DENY_DONE;
}

/* ---- What the cache knows of a module ---- */

static StoreSelection selection_of(uint32_t owner, const StoreHash *hash, bool only_failures)
{
    return (StoreSelection){
        .owner = owner, .hash = hash, .used_before = UINT64_MAX, .only_failures = only_failures};
}

static bool has_entry(Store *store, StoreSelection selection, StoreEntryVisitor *visit,
                      void *context)
{
    while (!selection.count && !selection.ended &&
           store_list_slice(store, &selection, visit, context)) {
    }
    return selection.count > 0;
}

static bool stop(void *context, const StoreEntry *entry)
{
    (void)context, (void)entry;
    return false;
}

static bool has_failures(Store *store, const StoreDenial *denial)
{
    return has_entry(store, selection_of(denial->owner, &denial->hash, true), stop, NULL);
}

static bool take_original(void *module, const StoreEntry *entry)
{
    Packer packer = {0};
    if (!packer_unpack(&packer, PACKING_SMALL, entry->packed_module, entry->key.module.size,
                       module)) {
        packer.output = (Scratch){0}; /* it is the caller's now */
    }
    packer_free(&packer);
    return false;
}

/* Empty if it is not there. The caller frees it. */
static StoreBytes cached_original(Store *store, const StoreDenial *denial)
{
    StoreSelection selection = selection_of(denial->owner, &denial->hash, false);
    selection.with_originals = true;
    StoreBytes module = {0};
    has_entry(store, selection, take_original, &module);
    return module;
}

/* ---- Adding and removing ---- */

/* Leaves the field as it is if there is no text. */
static void set_text(char field[RECORD_MAX_TEXT], uint8_t *size, StoreBytes text)
{
    if (text.size > 0) {
        *size = text.size < RECORD_MAX_TEXT ? (uint8_t)text.size : RECORD_MAX_TEXT;
        memset(field, 0, RECORD_MAX_TEXT);
        memcpy(field, text.data, *size);
    }
}

/* The original is the denial's own, or else that in its file, or else `cached`. */
static int write_denial(Store *store, const StoreDenial *denial, StoreBytes cached)
{
    DenyList *list = &store->deny_list;
    DenialKey key = key_of(denial);
    const Denial *known = tree_find(&list->denials, &key, sizeof key);
    DenialRecord record;
    int error = deny_list_read(list, key, &record);
    if (error) {
        return error_unless(ERROR_NEWER_FORMAT, error); /* which is never rewritten */
    }
    record.time = record.time ? record.time : state_tick(store);
    set_text(record.note, &record.note_size, denial->text);
    set_text(record.application, &record.application_size, denial->application);

    StoreBytes module = denial->module;
    void *kept = NULL;
    if (module.size == 0) {
        error = deny_list_read_module(list, key, &kept, &module.size);
        module = kept ? (StoreBytes){kept, module.size} : cached;
    }
    uint64_t others =
        deny_list_summarize(list, denial->owner).module_bytes - (known ? known->module_size : 0);
    module.size = others + module.size <= STORE_MAX_DENIED_BYTES ? module.size : 0;
    error = error ? error : deny_list_write(list, key, record, module);
    free(kept);
    return error;
}

static void add(Store *store, const StoreDenial *denial, bool may_be_new, StoreDenyResult *result)
{
    StoreBytes cached = denial->module.size ? (StoreBytes){0} : cached_original(store, denial);
    int error = enter(store, true);
    bool is_new = !store_is_denied(store, denial->owner, &denial->hash);
    bool is_full = deny_list_summarize(&store->deny_list, denial->owner).count >= STORE_MAX_DENIALS;
    if (!error && is_new && may_be_new && is_full) {
        result->status = STORE_DENY_FAILED;
        snprintf(result->message, STORE_MESSAGE_SIZE,
                 "the deny list is full at %d shaders; remove some first", STORE_MAX_DENIALS);
    } else if (!error && (may_be_new || !is_new)) {
        error = write_denial(store, denial, cached);
        if (is_new) {
            store_note_loss(store, denial->owner); /* a warm-up's answers are stale */
        }
    }
    leave(store, error, result);
    free((void *)cached.data);
}

void store_deny_add(Store *store, const StoreDenial *denial, StoreDenyResult *result)
{
    add(store, denial, true, result);
}

void store_deny_complete(Store *store, const StoreDenial *denial, StoreDenyResult *result)
{
    add(store, denial, false, result);
}

void store_deny_remove(Store *store, const StoreDenial *denial, StoreDenyResult *result)
{
    int error = enter(store, store_is_denied(store, denial->owner, &denial->hash));
    bool was_denied = store_is_denied(store, denial->owner, &denial->hash);
    if (!error && was_denied) {
        error = deny_list_remove(&store->deny_list, key_of(denial));
        store_note_loss(store, denial->owner);
    }
    if (!leave(store, error, result)) {
        return;
    }
    StoreSelection failures = selection_of(denial->owner, &denial->hash, true);
    if (has_failures(store, denial) && !store_remove(store, &failures)) {
        end_with(result, STORE_DENY_FAILED, failures.message);
    } else if (!was_denied && failures.count == 0) {
        end_with(result, STORE_DENY_NOT_FOUND, "it is not in the deny list");
    }
}

/* ---- Reading ---- */

void store_deny_get(Store *store, const StoreDenial *denial, StoreDenyResult *result)
{
    int error = enter(store, false);
    error = error ? error
                  : deny_list_read_module(&store->deny_list, key_of(denial), &result->module,
                                          &result->module_size);
    if (!leave(store, error, result) || result->module) {
        return;
    }
    if (!store_is_denied(store, denial->owner, &denial->hash) && !has_failures(store, denial)) {
        end_with(result, STORE_DENY_NOT_FOUND, "it is not in the deny list");
        return;
    }
    StoreBytes cached = cached_original(store, denial);
    result->module = (void *)cached.data;
    result->module_size = cached.size;
    if (!result->module) {
        end_with(result, STORE_DENY_NOT_FOUND,
                 "its bytes are not known; run the application again, or add the shader's file");
    }
}

typedef struct Listing {
    const DenyList *list;
    uint32_t owner;
    StoreDenialVisitor *visit;
    void *context;
    bool goes_on;
} Listing;

static int show_own(void *context, void *item)
{
    Listing *listing = context;
    const Denial *denial = item;
    if (record_owner(denial->key.owner) != listing->owner || !listing->goes_on) {
        return 0;
    }
    DenialRecord record;
    bool readable = deny_list_read(listing->list, denial->key, &record) == 0;
    StoreDenial shown = {
        .owner = listing->owner,
        .hash = denial->key.hash,
        .by_user = true,
        .time = record.time,
        .module.size = readable ? denial->module_size : 0,
        .text = {record.note, record.note_size},
        .application = {record.application, record.application_size},
    };
    listing->goes_on = listing->visit(listing->context, &shown);
    return 0;
}

static bool show_failure(void *context, const StoreEntry *entry)
{
    Listing *listing = context;
    StoreDenial shown = {
        .owner = listing->owner,
        .hash = entry->key.hash,
        .time = entry->created,
        .module.size = entry->key.module.size,
        .text = entry->result.reason,
        .application = entry->result.application,
        .request = entry->key.request,
    };
    return listing->goes_on = listing->visit(listing->context, &shown);
}

void store_deny_list(Store *store, uint32_t owner, StoreDenialVisitor *visit, void *context,
                     StoreDenyResult *result)
{
    Listing listing = {&store->deny_list, owner, visit, context, .goes_on = true};
    int error = enter(store, false);
    error = error ? error : tree_walk(&listing.list->denials, show_own, &listing);
    bool has_file = store->database;
    if (!leave(store, error, result)) {
        return;
    }
    StoreSelection failures = selection_of(owner, NULL, true);
    while (has_file && listing.goes_on && !failures.ended) {
        if (!store_list_slice(store, &failures, show_failure, &listing)) {
            end_with(result, STORE_DENY_FAILED, failures.message);
            return;
        }
    }
}
