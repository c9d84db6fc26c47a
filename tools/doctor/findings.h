/* What the checks have found, and the strings that they made on the way. */
#ifndef SPVCACHE_TOOLS_DOCTOR_FINDINGS_H
#define SPVCACHE_TOOLS_DOCTOR_FINDINGS_H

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
typedef struct Findings {
    const char *check; /* the one under way */
    Finding *items;
    size_t count;
    char **kept;
    size_t kept_count;
} Findings;

__attribute__((format(printf, 3, 4))) void findings_add(Findings *findings, Severity severity,
                                                        const char *format, ...);

/* Follows each note and problem. A fix that is one shell command starts with "run: ". */
__attribute__((format(printf, 2, 3))) void findings_fix(Findings *findings, const char *format,
                                                        ...);

/* These give strings that last until findings_release. The first takes over `text`, or NULL. */
char *findings_keep(Findings *findings, char *text);
__attribute__((format(printf, 2, 3))) char *findings_format(Findings *findings, const char *format,
                                                            ...);
const char *findings_quote(Findings *findings, const char *word); /* for a shell */

/* The path itself, or its nearest parent that can be seen. `path` is absolute. */
const char *findings_nearest(Findings *findings, const char *path);

/* True if there is no problem. */
bool findings_print(const Findings *findings, bool json);

void findings_release(Findings *findings);

#endif
