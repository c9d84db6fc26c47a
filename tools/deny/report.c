/* An item of the deny list, for people and as JSON. */
#include "tools/deny/report.h"

#include "tools/common/daemon.h"
#include "tools/entries/fields.h"

#define BY_USER "denied by the user"

static void print_field(const char *label, const char *text)
{
    if (text && *text != '\0')
        text_line("    %-12s %s", label, text);
}

void deny_report_text(const ProtocolDenial *denial, const char *file)
{
    bool by_user = denial->kind == PROTOCOL_DENIAL_USER;
    DaemonText text = daemon_text(denial->text);
    text_line("%s  %s", protocol_hash_text(denial->hash.bytes).text, by_user ? BY_USER : text.text);
    print_field("note", by_user ? text.text : NULL);
    print_field("application", daemon_text(denial->application).text);
    print_field("time", fields_time(denial->time).text);
    fields_print_options("    options      ", denial->options, "\n");
    Label size = text_size(denial->module_size);
    print_field("original", denial->module_size > 0 ? size.text : "not known");
    print_field("file", file);
}

void deny_report_json(const ProtocolDenial *denial, const char *file)
{
    bool by_user = denial->kind == PROTOCOL_DENIAL_USER;
    DaemonText text = daemon_text(denial->text);
    JsonLine line = json_begin(stdout);
    json_string(&line, "hash", protocol_hash_text(denial->hash.bytes).text);
    json_string(&line, "kind", by_user ? "user" : "failure");
    json_string(&line, "cause", by_user ? BY_USER : text.text);
    json_path(&line, "note", by_user ? text.text : "");
    json_path(&line, "application", daemon_text(denial->application).text);
    json_string(&line, "time", fields_time(denial->time).text);
    fields_json_options(&line, denial->options);
    json_count(&line, "bytes", denial->module_size);
    if (file)
        json_path(&line, "file", file);
    json_end(&line);
}
