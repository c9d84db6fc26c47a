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
    saved->has_file = !error;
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
static void add_totals(Report *report, const User *user, CountsTable *table)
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
    report_counts(report, &sum);
    report_number(report, "since", saved.size ? counts_find(saved, "since").number : user->since);
    for (int i = 0; i <= COUNTS_MAX_APPLICATIONS; i++) {
        report_application(report, table->rows[i].name, &table->rows[i].counts);
    }
}

Report totals_report(Totals *totals, User *user)
{
    load(totals, user);
    CountsTable *table = calloc(1, sizeof *table);
    Report report = {.has_histograms = true, .incomplete = !table};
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

/* Takes the report's memory. Returns NULL, or why the save cannot be made. */
static const char *prepare_save(Totals *totals, User *user, Report report)
{
    /* Anew each time, since the folder may have been deleted and made again. */
    int folder = report.incomplete ? -1 : store_open_folder(totals->store);
    if (folder < 0) {
        buffer_free(&report.body);
        return report.incomplete ? "out of memory" : "the cache folder cannot be used";
    }
    totals->save = (Save){.user = user, .folder = folder, .statistics = report.body};
    return NULL;
}

/* False if the user's file needs no writing, or cannot have it. */
static bool prepare_save_of_changes(Totals *totals, User *user)
{
    Report report = totals_report(totals, user);
    Counts sum = user_sum_of_counts(user);
    const SavedTotals *saved = &user->saved;
    bool is_worth_a_file = saved->has_file || !counts_are_empty(&sum);
    if (saved->state != SAVED_READ || !is_worth_a_file ||
        totals_checksum(buffer_bytes(&report.body)) == saved->checksum) {
        buffer_free(&report.body);
        return false;
    }
    return prepare_save(totals, user, report) == NULL;
}

static void write_file(void *data)
{
    Save *save = &((Totals *)data)->save;
    uint8_t header[TOTALS_HEADER_SIZE];
    totals_encode_header(header, buffer_bytes(&save->statistics));
    struct iovec parts[] = {{header, sizeof header},
                            {save->statistics.data, buffer_size(&save->statistics)}};
    save->error = file_replace(save->folder, file_name(save->user->uid).text, 0600,
                               FILE_SYNC | FILE_ONLY_WRITER, parts, 2);
    close(save->folder);
}

static void finish_save(Totals *totals)
{
    Save *save = &totals->save;
    log_error(totals, "save", save->error);
    if (!save->error) {
        save->user->saved.has_file = true;
        save->user->saved.checksum = totals_checksum(buffer_bytes(&save->statistics));
    }
    buffer_free(&save->statistics);
    if (save->on_saved) {
        save->on_saved(save->data, save->error ? strerror(save->error) : NULL);
    }
}

static void continue_round(Totals *totals);

static void on_written(void *data)
{
    Totals *totals = data;
    totals->saving = false;
    finish_save(totals);
    continue_round(totals);
}

static void start_save(Totals *totals)
{
    totals->saving = true;
    totals->save.task = (Task){.work = write_file, .finish = on_written, .data = totals};
    offload_start(totals->offload, &totals->save.task);
}

static void continue_round(Totals *totals)
{
    while (totals->next && !totals->saving) {
        User *user = totals->next;
        totals->next = user->next;
        if (prepare_save_of_changes(totals, user)) {
            start_save(totals);
        }
    }
}

static void start_round(uv_timer_t *timer)
{
    Totals *totals = timer->data;
    if (totals->next) {
        totals_note_activity(totals); /* a slow disk must not keep the last users from their turn */
        return;
    }
    totals->next = *totals->users;
    continue_round(totals);
}

void totals_init(Totals *totals, Store *store, Offload *offload, User **users)
{
    *totals = (Totals){.store = store, .offload = offload, .users = users};
    uv_timer_init(offload->loop, &totals->timer);
    totals->timer.data = totals;
}

void totals_note_activity(Totals *totals)
{
    if (!uv_is_active((uv_handle_t *)&totals->timer)) {
        uv_timer_start(&totals->timer, start_round, SAVE_AFTER_MS, 0);
    }
}

void totals_zero(Totals *totals, User *user, SaveCallback *on_saved, void *data)
{
    user_zero(user);
    const char *failure = prepare_save(totals, user, totals_report(totals, user));
    if (failure) {
        on_saved(data, failure);
        return;
    }
    totals->save.on_saved = on_saved;
    totals->save.data = data;
    start_save(totals);
}

void totals_close(Totals *totals)
{
    uv_close((uv_handle_t *)&totals->timer, NULL);
    for (User *user = *totals->users; user; user = user->next) {
        if (prepare_save_of_changes(totals, user)) {
            write_file(totals);
            finish_save(totals);
        }
    }
}
