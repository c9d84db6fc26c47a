/* JSON lines. cJSON would round 64-bit counts, and pass on bytes that are not UTF-8. */
#include "tools/common/json.h"

#include "tools/common/terminal.h"
#include "tools/common/text.h"

#include <inttypes.h>

static bool escape(FILE *stream, const Character *c)
{
    /* Some readers split lines at the Unicode separators too. */
    if (!c->is_unprintable && c->code_point != 0x2028 && c->code_point != 0x2029)
        return (c->code_point == '"' || c->code_point == '\\') &&
               text_write_bytes(stream, "\\%c", c);
    fprintf(stream, "\\u%04" PRIx32, c->code_point);
    return true;
}

/* Returns whether the text was well-formed UTF-8. */
static bool write_quoted(FILE *stream, const char *text)
{
    fputc('"', stream);
    bool exact = text_escape(stream, text, escape);
    fputc('"', stream);
    return exact;
}

void json_key(JsonLine *line, const char *key)
{
    if (line->has_members)
        fputs(", ", line->stream);
    line->has_members = true;
    write_quoted(line->stream, key);
    fputs(": ", line->stream);
}

JsonLine json_begin(FILE *stream)
{
    terminal_erase_status();
    fputc('{', stream);
    return (JsonLine){.stream = stream};
}

void json_end(JsonLine *line)
{
    fputs("}\n", line->stream);
    if (line->stream == stdout)
        text_flush_output();
    else
        fflush(line->stream);
}

void json_string(JsonLine *line, const char *key, const char *value)
{
    json_key(line, key);
    write_quoted(line->stream, value);
}

void json_strings(JsonLine *line, const char *key, char *const *values, size_t count)
{
    json_key(line, key);
    fputc('[', line->stream);
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? ", " : "", line->stream);
        write_quoted(line->stream, values[i]);
    }
    fputc(']', line->stream);
}

void json_path(JsonLine *line, const char *key, const char *path)
{
    json_key(line, key);
    if (write_quoted(line->stream, path))
        return;
    fprintf(line->stream, ", \"%s_hex\": \"", key);
    for (; *path != '\0'; path++)
        fprintf(line->stream, "%02x", (unsigned char)*path);
    fputc('"', line->stream);
}

void json_count(JsonLine *line, const char *key, uint64_t value)
{
    json_key(line, key);
    fprintf(line->stream, "%" PRIu64, value);
}

void json_difference(JsonLine *line, const char *key, int64_t value)
{
    json_key(line, key);
    fprintf(line->stream, "%" PRId64, value);
}

void json_seconds(JsonLine *line, const char *key, double value)
{
    json_key(line, key);
    fprintf(line->stream, "%.9f", value);
}

void json_fraction(JsonLine *line, const char *key, double value)
{
    json_key(line, key);
    fprintf(line->stream, "%.6f", value);
}

void json_bool(JsonLine *line, const char *key, bool value)
{
    json_key(line, key);
    fputs(value ? "true" : "false", line->stream);
}

JsonObjects json_objects_begin(JsonLine *line, const char *key)
{
    json_key(line, key);
    fputc('[', line->stream);
    return (JsonObjects){.stream = line->stream};
}

JsonLine json_objects_add(JsonObjects *objects)
{
    fputs(objects->has_objects ? "}, " : "", objects->stream);
    objects->has_objects = true;
    return json_begin(objects->stream);
}

void json_objects_end(const JsonObjects *objects)
{
    fputs(objects->has_objects ? "}]" : "]", objects->stream);
}
