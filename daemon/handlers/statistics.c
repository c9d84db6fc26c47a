/* Gathers the statistics that one user may see. */
#include "daemon/handlers/handlers.h"

#include "daemon/stats/report.h"
#include "passes/optimize.h"

#include <stdio.h>
#include <unistd.h>

/* These tell of every user's doings. */
static void add_whole_daemon(Buffer *report, const Context *context, const StoreStats *store)
{
    const ClientSet *clients = &context->clients;
    const Scheduler *scheduler = &context->scheduler;
    const Pool *interactive = &scheduler->pools[PROTOCOL_INTERACTIVE];
    const Pool *warm_up = &scheduler->pools[PROTOCOL_WARM_UP];
    report_number(report, "file_bytes", store->file_size);
    report_number(report, "evictions", store->evictions);
    report_number(report, "not_stored", store->dropped);
    report_number(report, "damaged", store->damaged);
    report_number(report, "connections", clients->budget.connections);
    report_number(report, "dropped_connections", clients->dropped);
    report_number(report, "buffered_bytes", clients->budget.buffered_bytes);
    report_number(report, "jobs", scheduler->jobs.count);
    report_number(report, "workers", interactive->process_count);
    report_number(report, "warm_up_workers", warm_up->process_count);
    report_number(report, "warm_up_pauses", scheduler->throttle.pauses);
    report_number(report, "unconfined_workers", interactive->unconfined + warm_up->unconfined);
    report_number(report, "pid", (uint64_t)getpid());
    report_text(report, "cache_dir", context->config->cache_dir);
}

void handle_stats(const Request *request, Response *response)
{
    const User *user = request->client->user;
    StoreStats store;
    store_stats(request->store, request->owner, &store);

    Buffer *report = &response->body;
    Counts sum = user_sum_of_counts(user);
    report_counts(report, &sum, REPORT_PERCENTILES);
    report_number(report, "since", user->since);
    report_cache(report, &store);
    report_number(report, "redone", user->redone);
    report_number(report, "redoing", request->context->redo.active);
    report_identifier(report, "generation", store.generation);
    report_identifier(report, "denials_digest", store.denials_digest);
    report_identifier(report, "optimizer_version", optimizer_version());
    if (user_runs_the_daemon(user)) {
        add_whole_daemon(report, request->context, &store);
    }
    report_text(report, "version", SPVCACHE_VERSION);
    if (store.problem[0]) {
        report_text(report, "problem", store.problem);
    }
    if (store.read_only) {
        report_number(report, "read_only", 1);
    }
    for (const Application *each = user->applications; each; each = each->next) {
        report_application(report, each->name, &each->counts, REPORT_PERCENTILES);
    }
    report_application(report, "", &user->others.counts, REPORT_PERCENTILES);
}

void handle_totals(const Request *request, Response *response)
{
    response->body = totals_report(&request->context->totals, request->client->user);
}

void report_flush(const Request *request, Response *response)
{
    if (response->error) {
        explain_store_failure(request, response);
        return;
    }
    StoreStats store;
    store_stats(request->store, request->owner, &store);
    Buffer *report = &response->body;
    report_cache(report, &store);
    report_number(report, "generation", store.generation);
    report_number(report, "optimizer_version", optimizer_version());
    report_number(report, "disk_percent", store.disk_percent);
    report_number(report, "clock", store.clock);
    report_number(report, "lost_until", store.lost_until);
    report_number(report, "full_until", store.full_until);
}

/* The request stays in its place until the save that it starts is done. */
bool handle_zero(const Request *request)
{
    Totals *totals = &request->context->totals;
    Client *client = request->client;
    if (!totals->saving && !client->has_zeroed) {
        client->has_zeroed = true;
        totals_zero(totals, client->user);
    }
    if (totals->saving) {
        return false;
    }
    client->has_zeroed = false;
    const char *failure = client->user->saved.failure;
    if (failure) {
        char message[PROTOCOL_MAX_TEXT];
        snprintf(message, sizeof message, "they are zero now, but that was not saved: %s", failure);
        client_send_error(client, request->id, PROTOCOL_FAILED, message);
    } else {
        client_send(client, PROTOCOL_DONE, request->id, (ProtocolBytes){0});
    }
    return true;
}
