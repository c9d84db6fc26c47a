/*
 * One run of `spvcache import`: a warm-up whose requests come from a file. Records are read a load
 * at a time, so that memory does not grow with the file.
 */
#ifndef SPVCACHE_TOOLS_TRANSFER_IMPORT_H
#define SPVCACHE_TOOLS_TRANSFER_IMPORT_H

#include "cli/options/options.h"
#include "clients/lib/warm_up.h"
#include "tools/batch/remote.h"
#include "tools/common/progress.h"
#include "tools/transfer/reader.h"

#include <stdatomic.h>

/* What became of an entry. */
typedef enum Fate {
    FATE_IMPORTED,
    FATE_PRESENT,
    FATE_DENIED,
    FATE_INVALID,
    FATE_LEFT, /* not asked for, or not kept */
    FATE_COUNT
} Fate;

/* For working out the cap that the file needs. */
typedef struct Volume {
    uint64_t entries;
    uint64_t originals;    /* bytes of each record's module */
    uint64_t asked;        /* the same, once for each entry */
    uint64_t answered_in;  /* that, of the entries that the cache has taken or had */
    uint64_t answered_out; /* their results */
    uint64_t present;      /* of originals and results that the cache had */
} Volume;

typedef struct Import {
    const Options *options;
    const char *name; /* of the file, for messages */
    Remote remote;
    Progress progress;
    double started;
    atomic_bool stopped; /* nothing more is to be asked for */
    bool full;
    uint64_t needed_cap;
    char *trouble; /* the first reason why the run could not finish */
    uint64_t fates[FATE_COUNT];
    uint64_t fallbacks;
    Volume volume;
    uint64_t losses;
    Loss lost; /* their sum */
    uint64_t denials;
    uint64_t denials_added;
    uint64_t denials_ignored; /* not in force here, for want of --denials */
} Import;

/* import.c */

/* True if all of the file is now in the cache. */
bool import_run(const Options *options);

/* replay.c */

/* Asks the daemon for the entries of these modules, in parallel, and counts their fates. */
void replay_records(Import *import, const Record *records, size_t count);

/* import_report.c: for one thread at a time. */

/* Stops the run and says why, unless that has been done before. */
void import_report_trouble(Import *import, const char *reason);

/* A LossVisitor, whose context is the Import. */
void import_report_loss(void *context, const Loss *loss);

/* The entry has been counted already. */
void import_report_invalid(Import *import, ProtocolBytes module, const char *application,
                           const char *reason);

void import_report_summary(Import *import);

bool import_is_complete(const Import *import);

#endif
