/* spvcache stats. It shows whatever the daemon sends, so a newer daemon's counters appear too. */
#include "clients/cli/command.h"
#include "clients/cli/common/alloc.h"
#include "clients/cli/common/json.h"
#include "clients/cli/common/text.h"
#include "clients/cli/daemon.h"
#include "clients/lib/control.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_COLUMNS = 20, NUMBER_COLUMNS = 11 };

/* What a terminal shows of each application. JSON has all. */
static const char *const columns[] = {"hits", "misses", "optimized", "unchanged", "bytes_saved"};

typedef struct Page {
    FILE *stream;
    char *text; /* once the stream is closed */
    size_t size;
} Page;

/* Collected first, so that a failure prints no half of an object. */
typedef struct Printer {
    Page values;
    Page applications;
    bool has_applications;
    JsonLine *json; /* NULL for a table */
} Printer;

static void open_page(Page *page)
{
    page->stream = alloc_checked(open_memstream(&page->text, &page->size));
}

static char *to_string(ProtocolBytes text)
{
    return alloc_text(text.data, text.size);
}

static Label number_text(const char *name, uint64_t number)
{
    if (strstr(name, "bytes"))
        return text_size(number);
    Label label;
    snprintf(label.text, sizeof label.text, "%" PRIu64, number);
    return label;
}

/* To `json`, or if that is NULL as a line of `stream`. */
static void print_value(FILE *stream, JsonLine *json, const ProtocolStat *stat)
{
    char *name = to_string(stat->name);
    char *text = to_string(stat->text);
    if (!json) {
        text_write(stream, name);
        size_t length = strlen(name);
        fprintf(stream, "%*s", length < NAME_COLUMNS ? (int)(NAME_COLUMNS - length) : 1, "");
        Label number = number_text(name, stat->number);
        text_write(stream, stat->is_text ? text : number.text);
        fputc('\n', stream);
    } else if (stat->is_text) {
        json_path(json, name, text);
    } else {
        json_count(json, name, stat->number);
    }
    free(name);
    free(text);
}

static ProtocolStat find_in_row(ProtocolBytes row, const char *name)
{
    for (ProtocolStat stat; protocol_next_stat(&row, &stat);)
        if (protocol_is_text(stat.name, name))
            return stat;
    return (ProtocolStat){0};
}

/* The name comes last, where its width cannot disturb the columns. */
static void print_application_line(FILE *stream, ProtocolBytes row, bool first)
{
    enum { COUNT = sizeof columns / sizeof *columns };
    if (first) {
        fputc('\n', stream);
        for (size_t i = 0; i < COUNT; i++)
            fprintf(stream, "%*s ", NUMBER_COLUMNS, columns[i]);
        fputs(" application\n", stream);
    }
    for (size_t i = 0; i < COUNT; i++)
        fprintf(stream, "%*s ", NUMBER_COLUMNS,
                number_text(columns[i], find_in_row(row, columns[i]).number).text);
    char *name = to_string(find_in_row(row, "name").text);
    fputc(' ', stream);
    text_write(stream, name[0] != '\0' ? name : "(others)");
    fputc('\n', stream);
    free(name);
}

static void print_application_object(FILE *stream, ProtocolBytes row, bool first)
{
    fputs(first ? "" : ", ", stream);
    JsonLine object = json_begin(stream);
    for (ProtocolStat stat; protocol_next_stat(&row, &stat);)
        if (!stat.row.data)
            print_value(stream, &object, &stat);
    fputc('}', stream);
}

static void print_stat(void *context, const ProtocolStat *stat)
{
    Printer *printer = context;
    if (!stat->row.data) {
        print_value(printer->values.stream, printer->json, stat);
    } else if (protocol_is_text(stat->name, "applications")) {
        (printer->json ? print_application_object : print_application_line)(
            printer->applications.stream, stat->row, !printer->has_applications);
        printer->has_applications = true;
    }
}

static ExitStatus run(const Options *options)
{
    Printer printer = {0};
    open_page(&printer.values);
    open_page(&printer.applications);
    JsonLine line;
    if (options->json) {
        line = json_begin(printer.values.stream);
        printer.json = &line;
    }
    SpvcacheClient *client = daemon_open_client(DAEMON_BRIEF_MS);
    Attempt attempt = daemon_attempt(DAEMON_BRIEF_MS);
    bool done = control_stats(client, print_stat, &printer, &attempt);
    spvcache_close(client);
    fclose(printer.applications.stream);
    if (printer.json) {
        json_array(printer.json, "applications", printer.applications.text);
        json_end(printer.json);
    } else {
        fputs(printer.applications.text, printer.values.stream);
    }
    fclose(printer.values.stream);

    if (done)
        fwrite(printer.values.text, 1, printer.values.size, stdout);
    else
        text_complain("%s", attempt.reason);
    free(printer.values.text);
    free(printer.applications.text);
    return done ? EXIT_DONE : EXIT_FAILED;
}

const Command command_stats = {
    .name = "stats",
    .summary = "show the running daemon's counters",
    .usage = {"[--json]"},
    .description = "Show hits, misses and bytes saved, in all and by application, and the size of\n"
                   "the cache. Fails if no daemon is running.\n\n"
                   "Example: spvcache stats --json\n",
    .option_groups = OPTIONS_JSON,
    .run = run,
};
