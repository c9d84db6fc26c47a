/* spvcache stats. It shows whatever the daemon sends, so a newer daemon's counters appear too. */
#include "clients/cli/alloc.h"
#include "clients/cli/command.h"
#include "clients/cli/daemon.h"
#include "clients/cli/json.h"
#include "clients/cli/text.h"
#include "clients/lib/control.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_COLUMNS = 20 };

typedef struct Printer {
    FILE *stream;
    JsonLine *json; /* NULL for a table */
} Printer;

static char *to_string(ProtocolBytes text)
{
    return alloc_format("%.*s", (int)text.size, text.size > 0 ? (const char *)text.data : "");
}

static void print_row(FILE *stream, const char *name, const char *text, const ProtocolStat *stat)
{
    text_write(stream, name);
    size_t length = strlen(name);
    fprintf(stream, "%*s", length < NAME_COLUMNS ? (int)(NAME_COLUMNS - length) : 1, "");
    if (stat->is_text)
        text_write(stream, text);
    else if (strstr(name, "bytes"))
        fputs(text_size(stat->number).text, stream);
    else
        fprintf(stream, "%" PRIu64, stat->number);
    fputc('\n', stream);
}

static void print_stat(void *context, const ProtocolStat *stat)
{
    const Printer *printer = context;
    char *name = to_string(stat->name);
    char *text = to_string(stat->text);
    if (!printer->json)
        print_row(printer->stream, name, text, stat);
    else if (stat->is_text)
        json_string(printer->json, name, text);
    else
        json_count(printer->json, name, stat->number);
    free(name);
    free(text);
}

static ExitStatus run(const Options *options)
{
    /* Collected first, so that a failure prints no half of an object. */
    char *page = NULL;
    size_t size = 0;
    Printer printer = {.stream = alloc_checked(open_memstream(&page, &size))};
    JsonLine line;
    if (options->json) {
        line = json_begin(printer.stream);
        printer.json = &line;
    }
    SpvcacheClient *client = daemon_open_client(DAEMON_BRIEF_MS);
    Attempt attempt = daemon_attempt(DAEMON_BRIEF_MS);
    bool done = control_stats(client, print_stat, &printer, &attempt);
    spvcache_close(client);
    if (printer.json)
        json_end(printer.json);
    fclose(printer.stream);

    if (done)
        fwrite(page, 1, size, stdout);
    else
        text_complain("%s", attempt.reason);
    free(page);
    return done ? EXIT_DONE : EXIT_FAILED;
}

const Command command_stats = {
    .name = "stats",
    .summary = "show the running daemon's counters",
    .usage = {"[--json]"},
    .description = "Show hits, misses and the size of the cache. Fails if no daemon is running.\n\n"
                   "Example: spvcache stats --json\n",
    .option_groups = OPTIONS_JSON,
    .run = run,
};
