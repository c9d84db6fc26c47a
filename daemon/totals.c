/* A user's totals are what its file held when it was first needed, plus this daemon's counts. */
#include "daemon/totals.h"

#include "daemon/log.h"
#include "daemon/server.h"
#include "daemon/statistics.h"
#include "daemon/totals_file.h"
#include "protocol/totals.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { SAVE_AFTER_MS = 5000 };

static ProtocolBytes bytes_of(const Buffer *buffer)
{
    return (ProtocolBytes){buffer->data, buffer_size(buffer)};
}

static void close_folder(Totals *totals)
{
    if (totals->folder >= 0) {
        close(totals->folder);
    }
}

/* Anew for each use, since the folder may have been deleted and made again. */
static bool open_folder(Server *server)
{
    Totals *totals = &server->totals;
    if (!totals->saving) {
        close_folder(totals);
        totals->folder = store_open_folder(server->store);
    }
    return totals->folder >= 0;
}

static void log_error(Totals *totals, const char *action, int error)
{
    if (error && error != totals->logged_error) {
        log_message("cannot %s the statistics in the cache folder: %s", action, strerror(error));
    }
    totals->logged_error = error;
}

/* A file that cannot be read now is tried again later, and is not replaced meanwhile. */
static void load(Server *server, User *user)
{
    if (user->past.state != PAST_UNREAD || !open_folder(server)) {
        return;
    }
    Buffer file = {0};
    int error = totals_file_read(server->totals.folder, user->uid, &file);
    ProtocolBytes statistics;
    TotalsVerdict verdict = totals_decode(bytes_of(&file), &statistics);
    user->past.has_file = !error;
    if (error == ENOENT) {
        user->past.state = PAST_READ;
    } else if (error) {
        log_error(&server->totals, "read", error);
    } else if (verdict == TOTALS_NEWER) {
        log_message(TOTALS_FILE_NAME " is of a newer release, and is left alone", user->uid);
        user->past.state = PAST_NEWER;
    } else if (verdict == TOTALS_DAMAGED) {
        log_message(TOTALS_FILE_NAME " is damaged, so the totals start anew", user->uid);
        user->past.state = PAST_READ;
    } else if (buffer_append(&user->past.statistics, statistics.data, statistics.size)) {
        user->past.state = PAST_READ;
        user->past.checksum = totals_checksum(statistics);
    }
    buffer_free(&file);
}

/* Makes `statistics` ready for the file. False if that needs no writing. */
static bool prepare(Server *server, User *user)
{
    Totals *totals = &server->totals;
    load(server, user);
    bool is_worth_a_file = user->past.has_file || user_has_counts(user);
    if (user->past.state != PAST_READ || !is_worth_a_file || !open_folder(server)) {
        return false;
    }
    totals->user = user;
    if (statistics_encode_totals(server, user, &totals->statistics) &&
        totals_checksum(bytes_of(&totals->statistics)) != user->past.checksum) {
        return true;
    }
    buffer_free(&totals->statistics);
    return false;
}

static void write_file(uv_work_t *work)
{
    Totals *totals = work->data;
    totals->error =
        totals_file_write(totals->folder, totals->user->uid, bytes_of(&totals->statistics));
}

static void finish_write(Totals *totals)
{
    log_error(totals, "save", totals->error);
    if (!totals->error) {
        totals->user->past.has_file = true;
        totals->user->past.checksum = totals_checksum(bytes_of(&totals->statistics));
    }
    buffer_free(&totals->statistics);
}

static void answer_zeroing(Waiter *waiter, const char *fault)
{
    if (fault) {
        char message[PROTOCOL_MAX_TEXT];
        snprintf(message, sizeof message, "they are zero now, but that was not saved: %s", fault);
        connection_send_error(waiter->connection, waiter->id, PROTOCOL_FAILED, message);
    } else {
        connection_send(waiter->connection, PROTOCOL_DONE, waiter->id, (ProtocolBytes){0});
    }
    waiter_destroy(waiter);
}

static void go_on_saving(Server *server);

static void on_written(uv_work_t *work, int status)
{
    (void)status; /* nothing cancels it */
    Server *server = work->loop->data;
    Totals *totals = &server->totals;
    totals->saving = false;
    finish_write(totals);
    if (totals->waiter) {
        answer_zeroing(totals->waiter, totals->error ? strerror(totals->error) : NULL);
    }
    connection_wake_stalled(server);
    go_on_saving(server);
}

static void start_write(Server *server, Waiter *waiter)
{
    server->totals.saving = true;
    server->totals.waiter = waiter;
    uv_queue_work(&server->loop, &server->totals.work, write_file, on_written);
}

static void go_on_saving(Server *server)
{
    Totals *totals = &server->totals;
    while (totals->next && !totals->saving && !server->stopping) {
        User *user = totals->next;
        totals->next = user->next;
        if (prepare(server, user)) {
            start_write(server, NULL);
        }
    }
}

static void start_round(uv_timer_t *timer)
{
    Server *server = timer->loop->data;
    if (server->totals.next) {
        totals_note_activity(server); /* a slow disk must not keep the last users from their turn */
        return;
    }
    server->totals.next = server->users;
    go_on_saving(server);
}

void totals_init(Server *server)
{
    Totals *totals = &server->totals;
    *totals = (Totals){.folder = -1, .work.data = totals};
    uv_timer_init(&server->loop, &totals->timer);
    open_folder(server);
}

void totals_note_activity(Server *server)
{
    if (!uv_is_active((uv_handle_t *)&server->totals.timer)) {
        uv_timer_start(&server->totals.timer, start_round, SAVE_AFTER_MS, 0);
    }
}

void totals_send(Connection *connection, uint32_t id)
{
    load(connection->server, connection->user);
    statistics_send_totals(connection, id);
}

bool totals_zero(Connection *connection, uint32_t id)
{
    Server *server = connection->server;
    Totals *totals = &server->totals;
    if (totals->saving) {
        return false;
    }
    Waiter *waiter = waiter_create(connection, id, 0);
    if (!waiter) {
        return true;
    }
    totals->user = connection->user;
    user_zero(totals->user);
    if (!open_folder(server)) {
        answer_zeroing(waiter, "the cache folder cannot be used");
    } else if (!statistics_encode_totals(server, totals->user, &totals->statistics)) {
        answer_zeroing(waiter, "out of memory");
    } else {
        start_write(server, waiter);
    }
    return true;
}

void totals_close(Server *server)
{
    Totals *totals = &server->totals;
    uv_close((uv_handle_t *)&totals->timer, NULL);
    for (User *user = server->users; user; user = user->next) {
        if (prepare(server, user)) {
            write_file(&totals->work);
            finish_write(totals);
        }
    }
    close_folder(totals);
}
