/* What is printed while a warm-up runs. */
#include "tools/warm/account.h"

#include "base/alloc.h"
#include "base/text.h"
#include "tools/common/json.h"

#include <inttypes.h>
#include <stdlib.h>

#define TELL_SECONDS 0.25

enum { WARNINGS_PER_ARCHIVE = 10 };

Account account_begin(const Options *options)
{
    return (Account){
        .progress_json = options->progress_json,
        .started = progress_clock(),
        .report = {stdout, options->json, .uses_cache = true},
    };
}

void account_release(Account *account)
{
    report_release(&account->report);
    free(account->trouble);
}

static void add_game(JsonLine *line, const Game *game)
{
    if (game) {
        json_count(line, "app_id", game->id);
        json_string(line, "game", game->name);
    }
}

static void tell_progress(Account *account)
{
    Progress *progress = &account->progress;
    double rate = progress_rate(progress);
    progress_hide(progress);
    JsonLine line = json_begin(stdout);
    json_string(&line, "event", "progress");
    json_string(&line, "phase", account->phase == PHASE_SCAN ? "scan" : "warm");
    json_count(&line, "done", progress->done);
    json_count(&line, "total", progress->total);
    if (rate > 0) {
        json_seconds(&line, "rate", rate);
        json_seconds(&line, "seconds_left", (double)(progress->total - progress->done) / rate);
    }
    add_game(&line, account->game);
    json_end(&line);
    account->told = progress_clock();
}

void account_begin_phase(Account *account, Phase phase, size_t total)
{
    progress_hide(&account->progress);
    account->phase = phase;
    account->game = NULL;
    account->progress = progress_begin(total, true);
    account->progress.unit = phase == PHASE_SCAN ? " MiB listed" : NULL;
    if (account->progress_json && (total > 0 || phase == PHASE_WARM))
        tell_progress(account);
}

void account_add_work(Account *account, size_t amount)
{
    account->marked_entries -= amount < account->marked_entries ? amount : account->marked_entries;
    if (account->progress.total == 0)
        account_begin_phase(account, PHASE_WARM, amount);
    else
        account->progress.total += amount;
}

void account_advance(Account *account, size_t amount)
{
    Progress *progress = &account->progress;
    if (amount == 0)
        return;
    progress_advance(progress, amount);
    if (account->progress_json &&
        (progress->done == progress->total || progress_clock() - account->told >= TELL_SECONDS))
        tell_progress(account);
}

void account_note_game(Account *account, const Game *game)
{
    if (game == account->game)
        return;
    account->game = game;
    account->told = account->progress.drawn = 0; /* so that the next step shows it */
    account->progress.subject = game ? game->name : NULL;
}

static bool may_warn(Account *account, Source *source)
{
    if (source->warnings++ >= WARNINGS_PER_ARCHIVE)
        return false;
    progress_hide(&account->progress);
    return true;
}

static void print_archived(const Source *source, size_t place, const Outcome *outcome)
{
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, source->contents.modules[place].hash);
    JsonLine line = report_begin_json(stdout, source->path, hash, outcome);
    json_string(&line, "cache", outcome->hit ? "hit" : "miss");
    add_game(&line, source->game);
    json_end(&line);
}

static void print_module(Account *account, const Source *source, size_t place,
                         const Outcome *outcome)
{
    if (outcome->hit)
        account->found_bytes += outcome->in_bytes + outcome->out_bytes;
    if (source->path ? account->report.json : report_is_audible(&account->report, outcome))
        progress_hide(&account->progress);
    if (!source->path) {
        report_module(&account->report, &source->jobs.jobs[place], outcome);
        return;
    }
    report_count(&account->report, outcome);
    if (account->report.json)
        print_archived(source, place, outcome);
}

/* An archive is as the application recorded it, so a bad module in it is no fault of the user's. */
void account_module(Account *account, Source *source, size_t place, const Outcome *outcome)
{
    bool invalid = outcome->status == OPTIMIZE_INVALID;
    print_module(account, source, place, outcome);
    if (!source->path) {
        account->failed |= invalid || outcome->unserved;
        if (outcome->unserved && !account->trouble)
            account->trouble = alloc_format("%s", outcome->reason);
    } else if (outcome->unserved) {
        account_trouble(account, outcome->reason);
    } else if (invalid && may_warn(account, source)) {
        text_complain("%s: warning: module %016" PRIx64 ": %s", source->path,
                      source->contents.modules[place].hash, outcome->reason ? outcome->reason : "");
    }
}

void account_unasked_module(Account *account, const Source *source, size_t place)
{
    const Module *module = &source->contents.modules[place];
    Outcome outcome = {
        .status = module->status,
        .in_bytes = module->in_bytes,
        .out_bytes = module->out_bytes,
        .seconds = module->seconds,
        .hit = module->status != OPTIMIZE_INVALID && module_is_sent(module),
    };
    if (!module_is_sent(module)) {
        bool has_variants = module->forms & FORM_VARIANTS;
        account->only_variants += has_variants;
        account->cannot_gain += !has_variants;
        outcome.out_bytes = module->in_bytes;
        outcome.reason = has_variants ? "only its variants are stored"
                                      : "it cannot gain, so the layer does not ask for it";
    }
    print_module(account, source, place, &outcome);
}

void account_variants(Account *account, const VariantCounts *counts)
{
    account->variants.asked += counts->asked;
    account->variants.hits += counts->hits;
    account->variants.invalid += counts->invalid;
}

void account_problem(Account *account, Source *source, const FozProblem *problem)
{
    bool is_error = problem->cause == FOZ_SYSTEM;
    bool is_first_error = is_error && !account->failed;
    account->failed |= is_error;
    if (!may_warn(account, source) && !is_first_error)
        return;
    progress_hide(&account->progress);
    text_complain("%s: %s%s", source->path, is_error ? "" : "warning: ", problem->message);
    source->damage_shown += !is_error;
}

void account_trouble(Account *account, const char *reason)
{
    account->failed = true;
    if (account->trouble)
        return;
    account->trouble = alloc_format("%s", reason);
    progress_hide(&account->progress);
    text_complain("warm-up stopped: %s", reason);
}
