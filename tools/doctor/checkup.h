/* What the checks have found, and the strings that they made on the way. */
#ifndef SPVCACHE_TOOLS_DOCTOR_CHECKUP_H
#define SPVCACHE_TOOLS_DOCTOR_CHECKUP_H

#include <stdbool.h>
#include <stddef.h>

typedef enum Severity {
    FINDING_OK,
    FINDING_NOTE, /* worth knowing, but everything works */
    FINDING_PROBLEM,
} Severity;

typedef struct Finding {
    const char *check;
    Severity severity;
    const char *message;
    const char *fix;
} Finding;

/* All zero at first. */
typedef struct Checkup {
    const char *check; /* the one under way */
    Finding *findings;
    size_t count;
    char **kept;
    size_t kept_count;
} Checkup;

__attribute__((format(printf, 3, 4))) void checkup_add(Checkup *checkup, Severity severity,
                                                       const char *format, ...);

/* Follows each note and problem. A fix that is one shell command starts with "run: ". */
__attribute__((format(printf, 2, 3))) void checkup_fix(Checkup *checkup, const char *format, ...);

/* These give strings that last until checkup_release. The first takes over `text`, or NULL. */
char *checkup_keep(Checkup *checkup, char *text);
__attribute__((format(printf, 2, 3))) char *checkup_format(Checkup *checkup, const char *format,
                                                           ...);
const char *checkup_quote(Checkup *checkup, const char *word); /* for a shell */

/* The paths that match `pattern` under a folder, sorted and ending in NULL. Free the array. */
const char **checkup_glob(Checkup *checkup, const char *folder, const char *pattern);

/* The path itself, or its nearest parent that can be seen. `path` is absolute. */
const char *checkup_nearest(Checkup *checkup, const char *path);

/* True if there is no problem. */
bool checkup_print(const Checkup *checkup, bool json);

void checkup_release(Checkup *checkup);

#endif
