/* Text for people. File names and reasons can hold any bytes, and must stay text. */
#ifndef SPVCACHE_TOOLS_COMMON_TEXT_H
#define SPVCACHE_TOOLS_COMMON_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* A short string, returned by value. */
typedef struct Label {
    char text[32];
} Label;

/* A character of UTF-8, or one byte that belongs to none and counts as U+FFFD. */
typedef struct Character {
    const char *bytes;
    size_t size;
    size_t index; /* how many came before it */
    uint32_t code_point;
    bool is_malformed;
    bool is_unprintable; /* malformed, or a C0 or C1 character, which a terminal would obey */
} Character;

/* Writes what stands for the character, or returns false to have it written as it is. */
typedef bool Escape(FILE *stream, const Character *character);

/* Writes the text through `escape`. Returns whether it was well-formed. */
bool text_escape(FILE *stream, const char *text, Escape *escape);

/* For an Escape: writes each byte of the character by that printf format, and returns true. */
bool text_write_bytes(FILE *stream, const char *format, const Character *character);

/* Spells control characters and malformed bytes as \xNN. */
void text_write(FILE *stream, const char *text);

/* What text_write would write, for the caller to free. */
char *text_as_shown(const char *text);

/* Prints to standard output as text_write does, and ends the line. */
__attribute__((format(printf, 1, 2))) void text_line(const char *format, ...);

/*
 * Prints "spvcache: MESSAGE" to standard error, as text_write does. Returns false, so that a check
 * can end in `|| text_complain(...)`.
 */
__attribute__((format(printf, 1, 2))) bool text_complain(const char *format, ...);

/* Flushes standard output. Returns 0, or the errno value of its first failure in this run. */
int text_flush_output(void);

/* The word as a shell reads it, quoted if need be. The caller frees it. */
char *text_quote(const char *word);

/* "s", unless the count is one. */
const char *text_plural(size_t count);

Label text_size(uint64_t bytes);
Label text_duration(double seconds);

/* In local time, to the minute. */
Label text_date(uint64_t seconds_since_1970);

#endif
