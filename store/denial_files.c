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
#include <sys/sendfile.h>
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

static int open_folder(int parent)
{
    return openat(parent, DENIAL_FOLDER, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static int measure_module(int parent, DenialKey key, size_t *module_size)
{
    Path path = path_of(key);
    struct stat status;
    int error = fstatat(parent, path.text, &status, 0) < 0 ? errno : 0;
    off_t size = error ? 0 : status.st_size - (off_t)sizeof(DenialRecord);
    *module_size = size > 0 && size <= STORE_MAX_DENIED_BYTES ? (size_t)size : 0;
    return error == ENOENT ? 0 : error;
}

static int load_names(int parent, DIR *folder, Denials *denials)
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
            measure_module(parent, key, &size); /* the name denies it even if this fails */
            denials_add(denials, key)->module_size = size;
        }
    }
}

int denial_files_load(int parent, Denials *denials)
{
    int fd = open_folder(parent);
    if (fd < 0) {
        return errno == ENOENT ? 0 : errno;
    }
    DIR *folder = fdopendir(fd);
    if (!folder) {
        close(fd);
        return ENOMEM;
    }
    unlinkat(parent, TEMPORARY, 0); /* left by a crash, if it is there */
    int error = load_names(parent, folder, denials);
    closedir(folder);
    return error;
}

/* What the file lacks is left as it is, for a checksum to notice. */
static int read_part(int parent, DenialKey key, off_t offset, void *out, size_t size)
{
    Path path = path_of(key);
    int fd = openat(parent, path.text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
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

int denial_files_read(int parent, DenialKey key, DenialRecord *record)
{
    *record = (DenialRecord){0};
    int error = read_part(parent, key, 0, record, sizeof *record);
    bool newer = !memcmp(record->magic, MAGIC, sizeof record->magic) && record->version > VERSION;
    if (error || newer || record->checksum != checksum_of(record)) {
        *record = (DenialRecord){0};
    }
    return newer ? DENIAL_NEWER : error;
}

int denial_files_read_module(int parent, DenialKey key, void **module, size_t *size)
{
    *module = NULL;
    int error = measure_module(parent, key, size);
    if (*size == 0) {
        return error;
    }
    void *bytes = calloc(1, *size);
    error = bytes ? read_part(parent, key, sizeof(DenialRecord), bytes, *size) : ENOMEM;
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

int denial_files_make_folder(int parent)
{
    bool failed = mkdirat(parent, DENIAL_FOLDER, 0700) == 0 ? fsync(parent) < 0 : errno != EEXIST;
    return failed ? errno : 0;
}

static int open_temporary(int parent)
{
    return openat(parent, TEMPORARY, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
}

/* Gives the temporary file its name, unless `error` says that it could not be written. */
static int finish_temporary(int parent, int fd, DenialKey key, int error)
{
    int sync_error = sync_and_close(fd);
    error = error ? error : sync_error;
    Path path = path_of(key);
    if (!error && renameat(parent, TEMPORARY, parent, path.text) < 0) {
        error = errno;
    }
    if (error) {
        unlinkat(parent, TEMPORARY, 0);
    }
    return error;
}

int denial_files_write(int parent, DenialKey key, DenialRecord record, StoreBytes module)
{
    memcpy(record.magic, MAGIC, sizeof record.magic);
    record.version = VERSION;
    record.checksum = checksum_of(&record);
    int error = denial_files_make_folder(parent);
    if (error) {
        return error;
    }
    int fd = open_temporary(parent);
    error = fd < 0 ? errno : write_all(fd, (StoreBytes){&record, sizeof record});
    return finish_temporary(parent, fd, key, error ? error : write_all(fd, module));
}

int denial_files_copy(int from, int to, DenialKey key)
{
    /* A second name needs no room and no wait for the disk. No file is changed in place. */
    Path path = path_of(key);
    if (linkat(from, path.text, to, path.text, 0) == 0 || errno == EEXIST) {
        return 0;
    }
    int source = openat(from, path.text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (source < 0) {
        return errno;
    }
    int fd = open_temporary(to);
    ssize_t count = fd < 0 ? -1 : 1;
    while (count > 0) {
        count = TEMP_FAILURE_RETRY(sendfile(fd, source, NULL, STORE_MAX_DENIED_BYTES));
    }
    int error = count < 0 ? errno : 0;
    close(source);
    return finish_temporary(to, fd, key, error);
}

int denial_files_delete(int parent, DenialKey key)
{
    Path path = path_of(key);
    return unlinkat(parent, path.text, 0) < 0 && errno != ENOENT ? errno : 0;
}

int denial_files_sync(int parent)
{
    int error = sync_and_close(open_folder(parent));
    return error == ENOENT ? 0 : error;
}
