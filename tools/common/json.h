/* Writes one JSON object on one line. */
#ifndef SPVCACHE_TOOLS_COMMON_JSON_H
#define SPVCACHE_TOOLS_COMMON_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct JsonLine {
    FILE *stream;
    bool has_members;
} JsonLine;

JsonLine json_begin(FILE *stream);
void json_end(JsonLine *line);

/* Bytes that are not UTF-8 become U+FFFD. */
void json_string(JsonLine *line, const char *key, const char *value);

/* As json_string; if that loses bytes, KEY_hex follows with the exact name. */
void json_path(JsonLine *line, const char *key, const char *path);

void json_count(JsonLine *line, const char *key, uint64_t value);
void json_difference(JsonLine *line, const char *key, int64_t value);
void json_seconds(JsonLine *line, const char *key, double value);
void json_fraction(JsonLine *line, const char *key, double value);
void json_bool(JsonLine *line, const char *key, bool value);

void json_strings(JsonLine *line, const char *key, char *const *values, size_t count);

/* The caller then writes the value to the stream. */
void json_key(JsonLine *line, const char *key);

/* A member that is an array of objects. Each object lasts until the next, or until the end. */
typedef struct JsonObjects {
    FILE *stream;
    bool has_objects;
} JsonObjects;

JsonObjects json_objects_begin(JsonLine *line, const char *key);
JsonLine json_objects_add(JsonObjects *objects);
void json_objects_end(const JsonObjects *objects);

#endif
