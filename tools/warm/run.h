/*
 * The steps of a warm-up. It lists the entries of every archive, reads the pipelines to learn which
 * variants they use, and then sends each module together with its variants. So a module may be in
 * any archive. A mark for each archive lets a later run skip what is done.
 *
 * Threads only read and ask. What they learn is written down by one at a time, in order.
 */
#ifndef SPVCACHE_TOOLS_WARM_RUN_H
#define SPVCACHE_TOOLS_WARM_RUN_H

#include "tools/warm/demand.h"
#include "tools/warm/forms.h"
#include "tools/warm/reporter.h"

typedef struct Warm {
    const WarmSettings *settings;
    Sender sender;
    Sources sources;
    Reporter reporter;
    Demand demand;
    Variant *variants; /* each distinct one that a stage has named */
    size_t variant_count;
    bool used_marks;     /* some work is taken on trust */
    bool cannot_mark;    /* a mark could not be written */
    double next_marking; /* on progress_clock */
} Warm;

/* collect.c */

/* Finds what the paths or Steam applications on the command line stand for. */
Sources sources_collect(const WarmSettings *settings);

/* marks.c */

/* False unless there is a whole mark for these options that holds for the cache as it is now. */
bool marks_read(const Warm *warm, const Source *source, Contents *contents);

/* Waits until the work so far is on disk, and marks it. False if the cache has lost any of it. */
bool marks_save(Warm *warm);

/* scan.c */

/* Lists the entries of every source anew, or takes them from its mark. */
void warm_scan(Warm *warm, bool may_use_marks);

/* pipelines.c */

/* Makes those pipelines unread again whose missing module has turned up. False if there is none. */
bool warm_reopen_pipelines(Warm *warm);

/* Turns the unread pipelines of each source into its stages. */
void warm_read_pipelines(Warm *warm);

void warm_release_variants(Warm *warm);

/* modules.c */

/* Sends the modules that are to do and the variants of the stages, and reports every module. */
void warm_send_modules(Warm *warm);

#endif
