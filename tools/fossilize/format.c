/* Entry headers, whole reads and the wording of problems. */
#include "tools/fossilize/format.h"

#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool foz_parse_hex(const void *text, size_t digits, uint64_t *value)
{
    const uint8_t *characters = text;
    *value = 0;
    for (size_t i = 0; i < digits; i++) {
        unsigned digit = characters[i] - (unsigned)'0';
        unsigned letter = (characters[i] | 0x20U) - 'a';
        if (digit > 9 && letter > 5)
            return false;
        *value = *value << 4 | (digit <= 9 ? digit : letter + 10);
    }
    return true;
}

bool foz_parse_header(const uint8_t *bytes, FozHeader *header)
{
    uint32_t numbers[4];
    memcpy(numbers, bytes + FOZ_NAME_SIZE, sizeof numbers);
    *header = (FozHeader){.stored_size = le32toh(numbers[0]),
                          .format = le32toh(numbers[1]),
                          .crc = le32toh(numbers[2]),
                          .size = le32toh(numbers[3])};
    /* Like Fossilize, read only the last 16 digits of the tag. */
    return foz_parse_hex(bytes + FOZ_TAG_DIGITS - 16, 16, &header->tag) &&
           foz_parse_hex(bytes + FOZ_TAG_DIGITS, FOZ_HASH_DIGITS, &header->hash);
}

ssize_t foz_read(int fd, void *bytes, size_t size, uint64_t offset)
{
    size_t done = 0;
    while (done < size) {
        ssize_t count = pread(fd, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count == 0)
            break;
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return -1;
    }
    return (ssize_t)done;
}

bool foz_fail(FozProblem *problem, FozCause cause, const char *format, ...)
{
    problem->cause = cause;
    int used = snprintf(problem->message, sizeof problem->message, "entry at offset %" PRIu64 ": ",
                        problem->offset);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->message + used, sizeof problem->message - (size_t)used, format, arguments);
    va_end(arguments);
    return false;
}

bool foz_fail_with_errno(FozProblem *problem)
{
    char buffer[100];
    return foz_fail(problem, FOZ_SYSTEM, "%s", strerror_r(errno, buffer, sizeof buffer));
}
