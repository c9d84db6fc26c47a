/* Sizes and times as people write them. The locale plays no part, and none is negative. */
#ifndef SPVCACHE_SETTINGS_UNITS_H
#define SPVCACHE_SETTINGS_UNITS_H

#include <stdbool.h>
#include <stdint.h>

/* "1G", "1.5 GiB", "500mb", "2 gigabytes" or plain bytes. Units are powers of 1024. */
bool units_parse_size(const char *text, uint64_t *bytes);

enum { UNITS_NEEDED = 0, UNITS_SECONDS = 1000 };

/*
 * "30d", "1.5 h", "250ms" or "1h 30min". A bare number is in `usual` milliseconds, or with 0 is
 * refused.
 */
bool units_parse_time(const char *text, uint64_t usual, uint64_t *milliseconds);

/* True for "1M" and "1y 6m", which units_parse_time reads as minutes. */
bool units_time_is_ambiguous(const char *text);
#define UNITS_AMBIGUOUS "is ambiguous: write min for minutes or mo for months"

typedef struct UnitsText {
    char text[32];
} UnitsText;

/* Exactly, in the largest unit that gives a whole number. */
UnitsText units_format_size(uint64_t bytes);
UnitsText units_format_time(uint64_t milliseconds);
UnitsText units_format_count(uint64_t count);

#endif
