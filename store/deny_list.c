#include "store/deny_list.h"

#include "base/file.h"
#include "store/digest.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "SPVCDENY"

enum { VERSION = 1, HASH_DIGITS = 2 * sizeof(StoreHash), LARGEST_MODULE = 256 << 20 };

/* ---- In memory ---- */

void deny_list_init(DenyList *list, const char *state_path)
{
    *list = (DenyList){
        .lock = PTHREAD_MUTEX_INITIALIZER, .state_path = state_path, .folder = -1, .in_cache = -1};
}

static void close_folder(int *folder)
{
    if (*folder >= 0) {
        close(*folder);
    }
    *folder = -1;
}

void deny_list_close(DenyList *list)
{
    close_folder(&list->folder);
    close_folder(&list->in_cache);
    tree_free(&list->denials);
}

bool deny_list_has(DenyList *list, uint32_t owner, const void *hash, size_t size)
{
    DenialKey key = {.owner = record_owner_key(owner)};
    memcpy(&key.hash, hash, size);
    pthread_mutex_lock(&list->lock);
    bool denied = tree_find(&list->denials, &key, sizeof key.owner + size);
    pthread_mutex_unlock(&list->lock);
    return denied;
}

static int add_to_summary(void *context, void *item)
{
    DenialSummary *summary = context;
    const Denial *denial = item;
    if (memcmp(&denial->key.owner, &summary->owner, sizeof summary->owner) == 0) {
        summary->count++;
        summary->module_bytes += denial->module_size;
        summary->digest = digest_extend(summary->digest, &denial->key, sizeof denial->key);
    }
    return 0;
}

DenialSummary deny_list_summarize(DenyList *list, uint32_t owner)
{
    DenialSummary summary = {.owner = record_owner_key(owner)};
    pthread_mutex_lock(&list->lock);
    tree_walk(&list->denials, add_to_summary, &summary);
    pthread_mutex_unlock(&list->lock);
    return summary;
}

static int remember(DenyList *list, DenialKey key, size_t module_size)
{
    pthread_mutex_lock(&list->lock);
    Denial *denial = tree_add(&list->denials, &key, sizeof key, sizeof *denial);
    if (denial) {
        denial->module_size = module_size;
    }
    pthread_mutex_unlock(&list->lock);
    return denial ? 0 : ENOMEM;
}

static void forget(DenyList *list, DenialKey key)
{
    pthread_mutex_lock(&list->lock);
    Denial *denial = tree_find(&list->denials, &key, sizeof key);
    if (denial) {
        tree_remove(&list->denials, denial, sizeof key);
    }
    pthread_mutex_unlock(&list->lock);
    free(denial);
}

/* ---- The files ---- */

typedef struct Name {
    char text[HASH_DIGITS + sizeof "-4294967295"];
} Name;

static Name name_of(DenialKey key)
{
    Name name;
    for (size_t i = 0; i < sizeof key.hash; i++) {
        sprintf(name.text + 2 * i, "%02x", key.hash.bytes[i]);
    }
    sprintf(name.text + HASH_DIGITS, "-%u", record_owner(key.owner));
    return name;
}

/* False for any name that name_of does not give. */
static bool parse_name(const char *name, DenialKey *key)
{
    if (strlen(name) <= HASH_DIGITS) {
        return false;
    }
    for (size_t i = 0; i < sizeof key->hash; i++) {
        key->hash.bytes[i] = (uint8_t)strtoul((char[]){name[2 * i], name[2 * i + 1], 0}, NULL, 16);
    }
    key->owner = record_owner_key((uint32_t)strtoul(name + HASH_DIGITS + 1, NULL, 10));
    Name expected = name_of(*key);
    return strcmp(expected.text, name) == 0;
}

static bool has_file(int folder, DenialKey key)
{
    Name name = name_of(key);
    return folder >= 0 && faccessat(folder, name.text, F_OK, 0) == 0;
}

/* The one to read that denial from, or -1. */
static int folder_of(const DenyList *list, DenialKey key)
{
    return list->in_cache < 0 || has_file(list->folder, key) ? list->folder : list->in_cache;
}

static int measure_module(int folder, DenialKey key, size_t *module_size)
{
    Name name = name_of(key);
    struct stat status;
    int error = errno_of(fstatat(folder, name.text, &status, 0));
    off_t size = error ? 0 : status.st_size - (off_t)sizeof(DenialRecord);
    *module_size = size > 0 && size <= LARGEST_MODULE ? (size_t)size : 0;
    return error_unless(ENOENT, error);
}

/* What the file lacks is left as it is, for a checksum to notice. */
static int read_part(int folder, DenialKey key, off_t offset, void *out, size_t size)
{
    Name name = name_of(key);
    int fd = openat(folder, name.text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        return error_unless(ENOENT, errno);
    }
    int error = TEMP_FAILURE_RETRY(pread(fd, out, size, offset)) < 0 ? errno : 0;
    close(fd);
    return error_unless(ESPIPE, error); /* not a file, so there is nothing to lose */
}

static int write_file(int folder, DenialKey key, StoreBytes start, StoreBytes rest)
{
    Name name = name_of(key);
    struct iovec parts[] = {{(void *)start.data, start.size}, {(void *)rest.data, rest.size}};
    return file_replace(folder, name.text, 0600, FILE_SYNC | FILE_ONLY_WRITER, parts, 2);
}

static uint64_t checksum_of(const DenialRecord *record)
{
    return digest_checksum(record, offsetof(DenialRecord, checksum));
}

int deny_list_read(const DenyList *list, DenialKey key, DenialRecord *record)
{
    *record = (DenialRecord){0};
    int error = read_part(folder_of(list, key), key, 0, record, sizeof *record);
    bool newer = !memcmp(record->magic, MAGIC, sizeof record->magic) && record->version > VERSION;
    if (error || newer || record->checksum != checksum_of(record)) {
        *record = (DenialRecord){0};
    }
    return newer ? ERROR_NEWER_FORMAT : error;
}

int deny_list_read_module(const DenyList *list, DenialKey key, void **module, size_t *size)
{
    *module = NULL;
    *size = 0;
    int folder = folder_of(list, key);
    int error = folder < 0 ? 0 : measure_module(folder, key, size);
    if (*size == 0) {
        return error;
    }
    void *bytes = calloc(1, *size);
    error = bytes ? read_part(folder, key, sizeof(DenialRecord), bytes, *size) : ENOMEM;
    if (!error && memcmp(store_hash(bytes, *size).bytes, &key.hash, sizeof key.hash) == 0) {
        *module = bytes;
        return 0;
    }
    free(bytes);
    *size = 0;
    return error;
}

int deny_list_write(DenyList *list, DenialKey key, DenialRecord record, StoreBytes module)
{
    memcpy(record.magic, MAGIC, sizeof record.magic);
    record.version = VERSION;
    record.checksum = checksum_of(&record);
    const Denial *known = tree_find(&list->denials, &key, sizeof key);
    /* Memory comes first, so that it and the folder agree after any failure. */
    int error = known ? 0 : remember(list, key, 0);
    error =
        error ? error : write_file(list->folder, key, (StoreBytes){&record, sizeof record}, module);
    if (error && !known) {
        forget(list, key);
    }
    error = error ? error : remember(list, key, module.size);
    return error ? error : errno_of(fsync(list->folder));
}

static int remove_file(void *unused, int folder, DenialKey key)
{
    (void)unused;
    Name name = name_of(key);
    return error_unless(ENOENT, errno_of(unlinkat(folder, name.text, 0)));
}

int deny_list_remove(DenyList *list, DenialKey key)
{
    int error =
        has_file(list->in_cache, key) ? ERROR_FIXED_DENIAL : remove_file(NULL, list->folder, key);
    if (!error) {
        forget(list, key);
    }
    return error ? error : errno_of(fsync(list->folder));
}

/* ---- The folder ---- */

static int for_each_file(int folder, int (*visit)(void *context, int folder, DenialKey key),
                         void *context)
{
    int fd = folder_reopen(folder);
    DIR *names = fd < 0 ? NULL : fdopendir(fd);
    int error = names ? 0 : errno;
    if (!names) {
        close_folder(&fd);
        return error;
    }
    for (const struct dirent *entry; !error && (errno = 0, entry = readdir(names));) {
        DenialKey key;
        error = parse_name(entry->d_name, &key) ? visit(context, folder, key) : 0;
    }
    error = error ? error : errno;
    closedir(names);
    return error;
}

static int load_name(void *list, int folder, DenialKey key)
{
    (void)folder;
    size_t size;
    measure_module(folder_of(list, key), key, &size); /* the name denies it even if this fails */
    return remember(list, key, size);
}

/* A denial that the list has already stays as it is. */
static int copy_file(void *context, int folder, DenialKey key)
{
    const DenyList *list = context;
    Name name = name_of(key);
    /* A second name needs no room and no wait for the disk. No file is changed in place. */
    if (linkat(folder, name.text, list->folder, name.text, 0) == 0 || errno == EEXIST) {
        return 0;
    }
    size_t size;
    int error = measure_module(folder, key, &size);
    size += sizeof(DenialRecord);
    void *bytes = calloc(1, size);
    error = error ? error : bytes ? read_part(folder, key, 0, bytes, size) : ENOMEM;
    error =
        error ? error : write_file(list->folder, key, (StoreBytes){bytes, size}, (StoreBytes){0});
    free(bytes);
    return error;
}

/*
 * The cache folder gets a link to the list, so that the denials follow a cache which is moved or
 * copied. What had that name goes only once its denials are safe in the list.
 */
static int take_over(DenyList *list, const Folder *cache, const char *path)
{
    int other = list->in_cache;
    list->loaded &= other < 0;
    int error = other < 0 ? 0 : for_each_file(other, copy_file, list);
    error = error || other < 0 ? error : errno_of(fsync(list->folder));
    error = error ? error : folder_remove(cache, DENIED_FOLDER);
    if (error == EISDIR && other >= 0) {
        error = for_each_file(other, remove_file, NULL);
        unlinkat(cache->fd, DENIED_FOLDER, AT_REMOVEDIR);
    }
    if (!error && symlinkat(path, cache->fd, DENIED_FOLDER) == 0) {
        fsync(cache->fd); /* the denials are in force without the link */
    }
    return error;
}

static int open_denied(int parent, int *folder)
{
    *folder = parent < 0 ? -1 : openat(parent, DENIED_FOLDER, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return parent < 0 ? 0 : errno_of(*folder);
}

static int open_state(DenyList *list, const char *path, bool make)
{
    if (!make && access(path, F_OK) < 0) {
        return error_unless(ENOTDIR, error_unless(ENOENT, errno));
    }
    int state;
    int error = folder_open_private(list->state_path, &state);
    if (!error) {
        error = mkdirat(state, DENIED_FOLDER, 0700) == 0 ? errno_of(fsync(state))
                                                         : error_unless(EEXIST, errno);
    }
    error = error ? error : open_denied(state, &list->folder);
    close_folder(&state);
    return error;
}

/* Returns why the list cannot be changed. */
static int open_folders(DenyList *list, const Folder *cache, bool will_write)
{
    bool cache_is_writable = cache->fd >= 0 && !cache->read_only;
    bool makes = will_write || (cache_is_writable && folder_has(cache, DENIED_FOLDER));
    char path[PATH_MAX] = "";
    int error = ERROR_NO_STATE_FOLDER;
    if (list->state_path) {
        snprintf(path, sizeof path, "%s/" DENIED_FOLDER, list->state_path);
        error = open_state(list, path, makes);
    }
    /* Only now, since the two folders may be one. A shared cache has none but root's denials. */
    list->read_error =
        cache->is_shared ? 0 : error_unless(ENOENT, open_denied(cache->fd, &list->in_cache));
    if (error) {
        /* The failure hides no denial if the list does not exist yet. */
        bool exists = access(path, F_OK) == 0 || errno == EIO || errno == ENOMEM;
        list->read_error = exists ? error : list->read_error;
        return error;
    }
    if (list->folder < 0 || list->read_error) {
        return 0;
    }
    /* Taking a folder over from itself would delete it, so a doubt is a failure. */
    bool same = false;
    error = list->in_cache < 0 ? 0 : folder_compare(list->in_cache, list->folder, &same);
    if (!error && (same || cache_is_writable)) {
        error = same ? 0 : take_over(list, cache, path);
        if (!error) {
            close_folder(&list->in_cache);
        }
    }
    return error;
}

static void load_names(DenyList *list, int folder)
{
    int error = folder < 0 ? 0 : for_each_file(folder, load_name, list);
    list->read_error = error ? error : list->read_error;
}

bool deny_list_open(DenyList *list, const Folder *cache, bool will_write)
{
    close_folder(&list->folder);
    close_folder(&list->in_cache);
    list->write_error = open_folders(list, cache, will_write);
    size_t before = list->denials.count;
    if (!list->loaded) {
        load_names(list, list->folder);
    }
    load_names(list, list->in_cache);
    list->loaded = !list->read_error;
    return list->denials.count > before;
}

void deny_list_describe(const DenyList *list, const char *cache_path, int error,
                        char message[STORE_MESSAGE_SIZE])
{
    error_describe(error, list->state_path ? list->state_path : cache_path, DENIED_FOLDER, "",
                   message);
}
