/* A user's totals are what its file held when it was first needed, plus this daemon's counts. */
#include "daemon/stats/totals.h"

#include "base/file.h"
#include "daemon/log.h"
#include "protocol/totals.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SAVE_AFTER_MS = 5000 };

typedef struct FileName {
    char text[sizeof "stats-4294967295"];
} FileName;

static FileName file_name(uint32_t uid)
{
    FileName name;
    snprintf(name.text, sizeof name.text, TOTALS_FILE_NAME, uid);
    return name;
}

/* Returns 0 or an errno. A file that is too large comes cut. */
static int read_file(int folder, uint32_t uid, Buffer *file)
{
    int fd = openat(folder, file_name(uid).text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        return errno;
    }
    ssize_t size =
        buffer_reserve(file, TOTALS_MAX_SIZE) ? read(fd, file->data, TOTALS_MAX_SIZE) : -1;
    int error = size < 0 ? errno : 0;
    file->end = size < 0 ? 0 : (size_t)size;
    close(fd);
    return error;
}

static void log_error(Totals *totals, const char *action, int error)
{
    if (error && error != totals->logged_error) {
        log_message("cannot %s the statistics in the cache folder: %s", action, strerror(error));
    }
    totals->logged_error = error;
}

/* A file that cannot be read now is tried again later, and is not replaced meanwhile. */
static void load(Totals *totals, User *user)
{
    SavedTotals *saved = &user->saved;
    int folder = saved->state == SAVED_UNREAD ? store_open_folder(totals->store) : -1;
    if (folder < 0) {
        return;
    }
    Buffer file = {0};
    int error = read_file(folder, user->uid, &file);
    close(folder);
    ProtocolBytes statistics;
    TotalsVerdict verdict = totals_decode(buffer_bytes(&file), &statistics);
    if (error == ENOENT) {
        saved->state = SAVED_READ;
    } else if (error) {
        log_error(totals, "read", error);
    } else if (verdict == TOTALS_NEWER) {
        log_message(TOTALS_FILE_NAME " is of a newer release, and is left alone", user->uid);
        saved->state = SAVED_NEWER;
    } else if (verdict == TOTALS_DAMAGED) {
        log_message(TOTALS_FILE_NAME " is damaged, so the totals start anew", user->uid);
        saved->state = SAVED_READ;
    } else if (buffer_append(&saved->statistics, statistics.data, statistics.size)) {
        saved->state = SAVED_READ;
        saved->checksum = totals_checksum(statistics);
    }
    buffer_free(&file);
}

/* Today's applications go in first, so those that lose their rows are the longest unseen. */
static void add_totals(Buffer *report, const User *user, CountsTable *table)
{
    for (const Application *each = user->applications; each; each = each->next) {
        if (!counts_are_empty(&each->counts)) {
            counts_add(counts_row(table, protocol_text(each->name)), &each->counts);
        }
    }
    counts_add(counts_row(table, protocol_text("")), &user->others.counts);
    ProtocolBytes saved = buffer_bytes(&user->saved.statistics);
    counts_read_table(table, saved);

    Counts sum = {0};
    for (int i = 0; i <= COUNTS_MAX_APPLICATIONS; i++) {
        counts_add(&sum, &table->rows[i].counts);
    }
    report_counts(report, &sum, REPORT_HISTOGRAMS);
    report_number(report, "since", saved.size ? counts_find(saved, "since").number : user->since);
    for (int i = 0; i <= COUNTS_MAX_APPLICATIONS; i++) {
        report_application(report, table->rows[i].name, &table->rows[i].counts, REPORT_HISTOGRAMS);
    }
}

Buffer totals_report(Totals *totals, User *user)
{
    load(totals, user);
    CountsTable *table = calloc(1, sizeof *table);
    Buffer report = {.incomplete = !table};
    if (table) {
        StoreStats store;
        store_stats(totals->store, user->uid, &store);
        report_cache(&report, &store);
        add_totals(&report, user, table);
        free(table);
    }
    return report;
}

/* ---- Saving ---- */

/* Sets `saved.next` if the user's file is to be written. A user who has done nothing gets none. */
static void prepare_file(Totals *totals, User *user, bool is_forced)
{
    SavedTotals *saved = &user->saved;
    Buffer report = totals_report(totals, user);
    Counts sum = user_sum_of_counts(user);
    bool has_changed = (saved->checksum || !counts_are_empty(&sum)) &&
                       totals_checksum(buffer_bytes(&report)) != saved->checksum;
    if (saved->state != SAVED_READ || !(has_changed || is_forced)) {
        buffer_free(&report);
    } else if (report.incomplete || totals->folder < 0) {
        saved->failure = report.incomplete ? "out of memory" : "the cache folder cannot be used";
        buffer_free(&report);
    }
    saved->next = report;
}

/* `zeroed` may be NULL. */
static void prepare_files(Totals *totals, const User *zeroed)
{
    /* Anew each time, since the folder may have been deleted and made again. */
    totals->folder = store_open_folder(totals->store);
    totals->first = *totals->users;
    totals->saving = true;
    for (User *user = totals->first; user; user = user->next) {
        prepare_file(totals, user, user == zeroed);
    }
}

static void write_files(void *data)
{
    const Totals *totals = data;
    for (User *user = totals->first; user; user = user->next) {
        ProtocolBytes statistics = buffer_bytes(&user->saved.next);
        if (statistics.size > 0) {
            uint8_t header[TOTALS_HEADER_SIZE];
            totals_encode_header(header, statistics);
            struct iovec parts[] = {{header, sizeof header},
                                    {(void *)statistics.data, statistics.size}};
            user->saved.error = file_replace(totals->folder, file_name(user->uid).text, 0600,
                                             FILE_SYNC | FILE_ONLY_WRITER, parts, 2);
        }
    }
}

static void finish_files(void *data)
{
    Totals *totals = data;
    totals->saving = false;
    if (totals->folder >= 0) {
        close(totals->folder);
    }
    for (User *user = totals->first; user; user = user->next) {
        SavedTotals *saved = &user->saved;
        if (buffer_size(&saved->next) > 0) {
            log_error(totals, "save", saved->error);
            saved->failure = saved->error ? strerror(saved->error) : NULL;
            saved->checksum =
                saved->error ? saved->checksum : totals_checksum(buffer_bytes(&saved->next));
            buffer_free(&saved->next);
        }
    }
}

static void on_timer(uv_timer_t *timer)
{
    Totals *totals = timer->data;
    if (totals->saving) {
        totals_note_activity(totals);
        return;
    }
    prepare_files(totals, NULL);
    offload_start(totals->offload, &totals->task);
}

void totals_init(Totals *totals, Store *store, Offload *offload, User **users)
{
    *totals = (Totals){.store = store,
                       .offload = offload,
                       .users = users,
                       .task = {.work = write_files, .finish = finish_files, .data = totals}};
    uv_timer_init(offload->loop, &totals->timer);
    totals->timer.data = totals;
}

void totals_note_activity(Totals *totals)
{
    if (!uv_is_active((uv_handle_t *)&totals->timer)) {
        uv_timer_start(&totals->timer, on_timer, SAVE_AFTER_MS, 0);
    }
}

void totals_zero(Totals *totals, User *user)
{
    user_zero(user);
    prepare_files(totals, user);
    offload_start(totals->offload, &totals->task);
}

void totals_close(Totals *totals)
{
    prepare_files(totals, NULL);
    write_files(totals);
    finish_files(totals);
}
