/* The rules are in docs/cache.md, and the record is in docs/formats.md. */
#include "store/cap.h"

#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILE_NAME "max-size"

typedef struct CapRecord {
    uint64_t cap;
    uint64_t configured_size; /* the last that the configuration file was seen to give, or 0 */
    uint64_t checksum;
} CapRecord;

static uint64_t checksum_of(const CapRecord *record)
{
    return hash_bytes(0, record, offsetof(CapRecord, checksum));
}

/* 0 or an errno. */
static int read_record(int folder, CapRecord *record)
{
    int fd = openat(folder, FILE_NAME, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) {
        return errno;
    }
    bool whole = read(fd, record, sizeof *record) == sizeof *record;
    close(fd);
    return whole && record->checksum == checksum_of(record) ? 0 : EBADMSG;
}

/* Neither atomic nor synced: without a record, the size of the cache file stands in for it. */
static void write_record(int folder, const CapRecord *record)
{
    int fd =
        openat(folder, FILE_NAME, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (fd >= 0) {
        (void)!write(fd, record, sizeof *record);
        close(fd);
    }
}

/* A full cache's file may pass its cap a little. One that is larger still had a higher cap. */
static uint64_t cap_for_file(uint64_t file_size, uint64_t usual)
{
    enum { MIB = 1 << 20 };
    return file_size <= usual + usual / 10 ? usual : (file_size + file_size / 8 + MIB) / MIB * MIB;
}

static CapRecord recall(int folder, const StoreConfig *config, uint64_t file_size)
{
    CapRecord last = {0};
    int error = read_record(folder, &last);
    return error == 0
               ? last
               : (CapRecord){.cap = cap_for_file(file_size, config->max_size),
                             .configured_size = error == ENOENT ? 0 : config->configured_size};
}

static CapRecord decide(CapRecord last, const StoreConfig *config)
{
    bool newly_configured =
        config->configured_size != 0 && config->configured_size != last.configured_size;
    bool may_shrink = !config->keeps_higher_cap || newly_configured;
    CapRecord record = {
        .cap = may_shrink || config->max_size > last.cap ? config->max_size : last.cap,
        .configured_size = newly_configured ? config->configured_size : last.configured_size,
    };
    record.checksum = checksum_of(&record);
    return record;
}

uint64_t cap_choose(int folder, const StoreConfig *config, uint64_t file_size)
{
    CapRecord last = recall(folder, config, file_size);
    CapRecord record = decide(last, config);
    if (memcmp(&record, &last, sizeof record) != 0) {
        write_record(folder, &record);
    }
    return record.cap;
}

uint64_t cap_foresee(const StoreConfig *config)
{
    int folder = open(config->directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return config->max_size;
    }
    struct stat file;
    uint64_t file_size = fstatat(folder, "cache.mdb", &file, 0) == 0 ? (uint64_t)file.st_size : 0;
    uint64_t cap = decide(recall(folder, config, file_size), config).cap;
    close(folder);
    return cap;
}
