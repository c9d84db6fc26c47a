/* Text for people. File names and reasons can hold any bytes, and must stay text. */
#ifndef SPVCACHE_BASE_TEXT_H
#define SPVCACHE_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* A short string, returned by value. */
typedef struct Label {
    char text[32];
} Label;

/* The length of the UTF-8 character that starts `text`, or 0 if it is malformed. */
size_t text_decode(const char *text, uint32_t *code_point);

/* True for the C0 and C1 characters, which a terminal obeys instead of showing. */
bool text_is_control(uint32_t code_point);

/* Spells control characters and malformed bytes as \xNN. */
void text_write(FILE *stream, const char *text);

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
