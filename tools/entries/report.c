/* Each entry is one line, so that grep and sort work on the list. */
#include "tools/entries/report.h"

#include "tools/common/alloc.h"
#include "tools/common/terminal.h"
#include "tools/entries/fields.h"

#include <inttypes.h>
#include <stdlib.h>

#define ROW_FORMAT "%-32s  %-9s %10s %10s %5s  "

static const char *outcome_name(const ProtocolEntry *entry)
{
    switch (entry->outcome) {
    case PROTOCOL_OUTCOME_OPTIMIZED:
        return "optimized";
    case PROTOCOL_OUTCOME_UNCHANGED:
        return "unchanged";
    case PROTOCOL_OUTCOME_FALLBACK:
        return "fallback";
    case PROTOCOL_OUTCOME_CRASHED:
        return "crashed";
    case PROTOCOL_OUTCOME_FAILED:
        return "failed";
    default:
        return "unknown";
    }
}

/* What decides the answer to a request for it. */
static const char *state_name(const ProtocolEntry *entry)
{
    if (entry->flags & PROTOCOL_ENTRY_DENIED)
        return "denied";
    return entry->flags & PROTOCOL_ENTRY_CURRENT ? outcome_name(entry) : "outdated";
}

static uint32_t result_size(const ProtocolEntry *entry)
{
    return entry->outcome == PROTOCOL_OUTCOME_OPTIMIZED ? entry->output_size : entry->module_size;
}

/* Rounded down and spelled so that --older-than with this age selects the entry. */
static Label age_label(uint64_t then, uint64_t now)
{
    static const struct {
        uint64_t seconds;
        char letter;
    } units[] = {{86400, 'd'}, {3600, 'h'}, {60, 'm'}, {1, 's'}};
    uint64_t seconds = now > then ? (now - then) / 1000000000 : 0;
    size_t i = 0;
    while (units[i].seconds > 1 && seconds < units[i].seconds)
        i++;
    Label label;
    snprintf(label.text, sizeof label.text, "%" PRIu64 "%c", seconds / units[i].seconds,
             units[i].letter);
    return label;
}

static void print_text(ProtocolBytes bytes)
{
    char *text = alloc_text(bytes.data, bytes.size);
    text_write(stdout, text);
    free(text);
}

void entry_report_heading(void)
{
    printf("%s" ROW_FORMAT "APPLICATION%s\n", terminal_colour(stdout, COLOUR_BOLD), "HASH", "STATE",
           "ORIGINAL", "RESULT", "AGE", terminal_colour(stdout, COLOUR_PLAIN));
}

void entry_report_row(const ProtocolEntry *entry, uint64_t now)
{
    ProtocolHashText hash = protocol_hash_text(entry->hash.bytes);
    Label original = text_size(entry->module_size);
    Label result = text_size(result_size(entry));
    Label age = age_label(entry->last_used, now);
    printf(ROW_FORMAT, hash.text, state_name(entry), original.text, result.text, age.text);
    print_text(entry->application.size > 0 ? entry->application : protocol_text("-"));

    OptionWords options = fields_read_options(entry->options);
    if (options.count > 0)
        putchar(' ');
    fields_print_options(&options);
    fields_release_options(&options);
    if (entry->reason.size > 0) {
        fputs("  # ", stdout);
        print_text(entry->reason);
    }
    putchar('\n');
}

void entry_report_json(const ProtocolEntry *entry)
{
    ProtocolHashText hash = protocol_hash_text(entry->hash.bytes);
    char *reason = alloc_text(entry->reason.data, entry->reason.size);
    char *application = alloc_text(entry->application.data, entry->application.size);
    OptionWords options = fields_read_options(entry->options);
    Label made = fields_time(entry->made);
    Label last_used = fields_time(entry->last_used);

    JsonLine line = json_begin(stdout);
    json_string(&line, "hash", hash.text);
    json_string(&line, "outcome", outcome_name(entry));
    json_string(&line, "reason", reason);
    json_path(&line, "application", application);
    fields_json_options(&line, &options);
    json_count(&line, "in_bytes", entry->module_size);
    json_count(&line, "out_bytes", result_size(entry));
    json_seconds(&line, "seconds", (double)entry->optimizer_nanoseconds / 1e9);
    json_string(&line, "made", made.text);
    json_string(&line, "last_used", last_used.text);
    json_bool(&line, "warmed", entry->flags & PROTOCOL_ENTRY_WARMED);
    json_bool(&line, "outdated", !(entry->flags & PROTOCOL_ENTRY_CURRENT));
    json_bool(&line, "denied", entry->flags & PROTOCOL_ENTRY_DENIED);
    json_end(&line);

    fields_release_options(&options);
    free(application);
    free(reason);
}
