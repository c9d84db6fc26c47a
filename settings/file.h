/* The configuration file as text and as lines, whatever editor wrote it. */
#ifndef SPVCACHE_SETTINGS_FILE_H
#define SPVCACHE_SETTINGS_FILE_H

#include <stdbool.h>

/*
 * The file in UTF-8 with no byte-order mark, for the caller to free. Else NULL, with the cause in
 * `fault`; that is NULL too if there is no such file. A personal one in a folder that is closed to
 * us counts as none: after su, HOME may still be another user's.
 */
char *settings_file_read(const char *path, bool is_personal, const char **fault);

typedef struct SettingsLine {
    unsigned number;
    const char *key;
    const char *value;   /* without its quotes or comment */
    const char *comment; /* what follows the # or ; that ended a value without quotes, or NULL */
    bool is_quoted;
    const char *section; /* what stands in brackets; such a line has no key */
    const char *fault;   /* if this is set, the others do not count */
} SettingsLine;

/* Steps to the next line that is not blank or a comment, cutting up the text. Start from zeros. */
bool settings_file_next(char **text, SettingsLine *line);

#endif
