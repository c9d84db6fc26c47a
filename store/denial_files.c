/* The folder of denials. docs/cache.md has its format. */
#include "store/denial_files.h"

#include "store/deny.h"
#include "store/digest.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "SPVCDENY"
#define TEMPORARY DENIAL_FOLDER "/new"

enum { VERSION = 1, HASH_DIGITS = 2 * sizeof(StoreHash) };

typedef struct Path {
    char text[64];
} Path;

static Path path_of(DenialKey key)
{
    Path path;
    snprintf(path.text, sizeof path.text, DENIAL_FOLDER "/%016" PRIx64 "%016" PRIx64 "-%" PRIu32,
             format_id(key.hash.bytes), format_id(key.hash.bytes + 8), format_owner(key.owner));
    return path;
}

/* False for any name that path_of does not give. */
static bool parse_name(const char *name, DenialKey *key)
{
    if (strlen(name) <= HASH_DIGITS) {
        return false;
    }
    for (size_t i = 0; i < sizeof key->hash.bytes; i++) {
        key->hash.bytes[i] = (uint8_t)strtoul((char[]){name[2 * i], name[2 * i + 1], 0}, NULL, 16);
    }
    key->owner = format_owner_key((uint32_t)strtoul(name + HASH_DIGITS + 1, NULL, 10));
    Path path = path_of(*key);
    return strcmp(path.text + sizeof DENIAL_FOLDER, name) == 0;
}

static int open_folder(int cache)
{
    return openat(cache, DENIAL_FOLDER, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static int measure_module(int cache, DenialKey key, size_t *module_size)
{
    Path path = path_of(key);
    struct stat status;
    int error = fstatat(cache, path.text, &status, 0) < 0 ? errno : 0;
    off_t size = error ? 0 : status.st_size - (off_t)sizeof(DenialRecord);
    *module_size = size > 0 && size <= STORE_MAX_DENIED_BYTES ? (size_t)size : 0;
    return error == ENOENT ? 0 : error;
}

static int load_names(int cache, DIR *folder, Denials *denials)
{
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry) {
            return errno;
        }
        if (!denials_reserve(denials)) {
            return ENOMEM;
        }
        DenialKey key;
        if (parse_name(entry->d_name, &key)) {
            size_t size;
            measure_module(cache, key, &size); /* the name denies it even if this fails */
            denials_add(denials, key)->module_size = size;
        }
    }
}

int denial_files_load(int cache, Denials *denials)
{
    int fd = open_folder(cache);
    if (fd < 0) {
        return errno == ENOENT ? 0 : errno;
    }
    DIR *folder = fdopendir(fd);
    if (!folder) {
        close(fd);
        return ENOMEM;
    }
    unlinkat(cache, TEMPORARY, 0); /* left by a crash, if it is there */
    int error = load_names(cache, folder, denials);
    closedir(folder);
    return error;
}

/* What the file lacks is left as it is, for a checksum to notice. */
static int read_part(int cache, DenialKey key, off_t offset, void *out, size_t size)
{
    Path path = path_of(key);
    int fd = openat(cache, path.text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        return errno == ENOENT ? 0 : errno;
    }
    int error = TEMP_FAILURE_RETRY(pread(fd, out, size, offset)) < 0 ? errno : 0;
    close(fd);
    return error == ESPIPE ? 0 : error; /* not a file, so there is nothing to lose */
}

static uint64_t checksum_of(const DenialRecord *record)
{
    return digest_extend(0, record, offsetof(DenialRecord, checksum));
}

int denial_files_read(int cache, DenialKey key, DenialRecord *record)
{
    *record = (DenialRecord){0};
    int error = read_part(cache, key, 0, record, sizeof *record);
    bool newer = !memcmp(record->magic, MAGIC, sizeof record->magic) && record->version > VERSION;
    if (error || newer || record->checksum != checksum_of(record)) {
        *record = (DenialRecord){0};
    }
    return newer ? DENIAL_NEWER : error;
}

int denial_files_read_module(int cache, DenialKey key, void **module, size_t *size)
{
    *module = NULL;
    int error = measure_module(cache, key, size);
    if (*size == 0) {
        return error;
    }
    void *bytes = calloc(1, *size);
    error = bytes ? read_part(cache, key, sizeof(DenialRecord), bytes, *size) : ENOMEM;
    if (!error && memcmp(store_hash(bytes, *size).bytes, &key.hash, sizeof key.hash) == 0) {
        *module = bytes;
        return 0;
    }
    free(bytes);
    *size = 0;
    return error;
}

static int write_all(int fd, StoreBytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count =
            TEMP_FAILURE_RETRY(write(fd, (const char *)bytes.data + done, bytes.size - done));
        if (count < 0) {
            return errno;
        }
        done += (size_t)count;
    }
    return 0;
}

static int sync_and_close(int fd)
{
    if (fd < 0) {
        return errno;
    }
    int error = fsync(fd) < 0 ? errno : 0;
    close(fd);
    return error;
}

static int write_temporary(int cache, const DenialRecord *record, StoreBytes module)
{
    if (mkdirat(cache, DENIAL_FOLDER, 0700) == 0 ? fsync(cache) < 0 : errno != EEXIST) {
        return errno;
    }
    int fd = openat(cache, TEMPORARY, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd < 0) {
        return errno;
    }
    int error = write_all(fd, (StoreBytes){record, sizeof *record});
    error = error ? error : write_all(fd, module);
    int sync_error = sync_and_close(fd);
    return error ? error : sync_error;
}

int denial_files_write(int cache, DenialKey key, DenialRecord record, StoreBytes module)
{
    memcpy(record.magic, MAGIC, sizeof record.magic);
    record.version = VERSION;
    record.checksum = checksum_of(&record);
    Path path = path_of(key);
    int error = write_temporary(cache, &record, module);
    if (!error && renameat(cache, TEMPORARY, cache, path.text) < 0) {
        error = errno;
    }
    if (error) {
        unlinkat(cache, TEMPORARY, 0);
    }
    return error;
}

int denial_files_delete(int cache, DenialKey key)
{
    Path path = path_of(key);
    return unlinkat(cache, path.text, 0) < 0 && errno != ENOENT ? errno : 0;
}

int denial_files_sync(int cache)
{
    int error = sync_and_close(open_folder(cache));
    return error == ENOENT ? 0 : error;
}
