/* Each entry is one line, so that grep and sort work on the list. */
#include "tools/entries/report.h"

#include "tools/common/daemon.h"
#include "tools/common/terminal.h"
#include "tools/entries/fields.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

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

/* An entry's texts are short, and copying a whole DaemonText would cost more than printing them. */
static void write_text(ProtocolBytes bytes)
{
    char text[PROTOCOL_MAX_TEXT + 1] = "";
    memcpy(text, bytes.data, MIN(bytes.size, PROTOCOL_MAX_TEXT));
    text_write(stdout, text);
}

void entry_report_heading(void)
{
    printf("%s" ROW_FORMAT "APPLICATION%s\n", terminal_colour(stdout, COLOUR_BOLD), "HASH", "STATE",
           "ORIGINAL", "RESULT", "AGE", terminal_colour(stdout, COLOUR_PLAIN));
}

void entry_report_row(const ProtocolEntry *entry, uint64_t now)
{
    printf(ROW_FORMAT, protocol_hash_text(entry->hash.bytes).text, state_name(entry),
           text_size(entry->module_size).text, text_size(result_size(entry)).text,
           age_label(entry->last_used, now).text);
    write_text(entry->application.size > 0 ? entry->application : protocol_text("-"));
    fields_print_options("  ", entry->options, "");
    if (entry->reason.size > 0) {
        fputs("  # ", stdout);
        write_text(entry->reason);
    }
    putchar('\n');
}

void entry_report_json(const ProtocolEntry *entry)
{
    JsonLine line = json_begin(stdout);
    json_string(&line, "hash", protocol_hash_text(entry->hash.bytes).text);
    json_string(&line, "outcome", outcome_name(entry));
    json_string(&line, "reason", daemon_text(entry->reason).text);
    json_path(&line, "application", daemon_text(entry->application).text);
    fields_json_options(&line, entry->options);
    json_count(&line, "in_bytes", entry->module_size);
    json_count(&line, "out_bytes", result_size(entry));
    json_seconds(&line, "seconds", (double)entry->optimizer_nanoseconds / 1e9);
    json_string(&line, "made", fields_time(entry->made).text);
    json_string(&line, "last_used", fields_time(entry->last_used).text);
    json_bool(&line, "warmed", entry->flags & PROTOCOL_ENTRY_WARMED);
    json_bool(&line, "outdated", !(entry->flags & PROTOCOL_ENTRY_CURRENT));
    json_bool(&line, "denied", entry->flags & PROTOCOL_ENTRY_DENIED);
    json_end(&line);
}
