/* An item of the deny list, for people and as JSON. */
#include "tools/deny/report.h"

#include "tools/common/alloc.h"
#include "tools/entries/fields.h"

#include <stdlib.h>

/* An item's fields as strings, each empty if it is absent. */
typedef struct Item {
    ProtocolHashText hash;
    bool by_user;
    char *text;
    char *application;
    Label time;
    OptionWords options;
} Item;

static Item read_item(const ProtocolDenial *denial)
{
    return (Item){
        .hash = protocol_hash_text(denial->hash.bytes),
        .by_user = denial->kind == PROTOCOL_DENIAL_USER,
        .text = alloc_text(denial->text.data, denial->text.size),
        .application = alloc_text(denial->application.data, denial->application.size),
        .time = fields_time(denial->time),
        .options = fields_read_options(denial->options),
    };
}

static void release_item(Item *item)
{
    fields_release_options(&item->options);
    free(item->text);
    free(item->application);
}

static void print_label(const char *label)
{
    printf("    %-12s", label);
}

static void print_field(const char *label, const char *text)
{
    if (!text || *text == '\0')
        return;
    print_label(label);
    putchar(' ');
    text_write(stdout, text);
    putchar('\n');
}

void deny_report_text(const ProtocolDenial *denial, const char *file)
{
    Item item = read_item(denial);
    printf("%s  ", item.hash.text);
    text_write(stdout, item.by_user ? "denied by the user" : item.text);
    putchar('\n');
    print_field("note", item.by_user ? item.text : NULL);
    print_field("application", item.application);
    print_field("time", item.time.text);
    if (item.options.count > 0) {
        print_label("options");
        fields_print_options(&item.options);
        putchar('\n');
    }
    Label size = text_size(denial->module_size);
    print_field("original", denial->module_size > 0 ? size.text : "not known");
    print_field("file", file);
    release_item(&item);
}

void deny_report_json(const ProtocolDenial *denial, const char *file)
{
    Item item = read_item(denial);
    JsonLine line = json_begin(stdout);
    json_string(&line, "hash", item.hash.text);
    json_string(&line, "kind", item.by_user ? "user" : "failure");
    json_string(&line, "cause", item.by_user ? "denied by the user" : item.text);
    json_path(&line, "note", item.by_user ? item.text : "");
    json_path(&line, "application", item.application);
    json_string(&line, "time", item.time.text);
    fields_json_options(&line, &item.options);
    json_count(&line, "bytes", denial->module_size);
    if (file)
        json_path(&line, "file", file);
    json_end(&line);
    release_item(&item);
}
