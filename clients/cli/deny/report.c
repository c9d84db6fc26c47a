/* An item of the deny list, for people and as JSON. */
#include "clients/cli/deny/report.h"

#include "clients/cli/common/alloc.h"
#include "clients/cli/common/json.h"
#include "clients/cli/common/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SAFE_IN_SHELL "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-=,."

/* An item's fields as strings, each empty if it is absent. */
typedef struct Item {
    ProtocolHashText hash;
    bool by_user;
    char *text;
    char *application;
    Label time;
    char **arguments; /* for `spvcache opt` */
    size_t argument_count;
    uint32_t stage;
} Item;

static void add_argument(Item *item, char *argument)
{
    item->arguments = alloc_room(item->arguments, item->argument_count, sizeof *item->arguments);
    item->arguments[item->argument_count++] = argument;
}

static void add_switch(Item *item, const char *name, bool is_set)
{
    if (is_set)
        add_argument(item, alloc_format("%s", name));
}

static void add_option(Item *item, const char *name, const char *value)
{
    add_switch(item, name, value);
    add_switch(item, value, value);
}

static void read_options(Item *item, ProtocolBytes encoded)
{
    ProtocolSpec *specs = alloc_array(encoded.size + 1, 1);
    ProtocolOptions options;
    if (protocol_decode_options(encoded, &options, specs) != PROTOCOL_OK)
        options = (ProtocolOptions){0};
    item->stage = options.stage;
    add_option(item, "--entry", options.entry);
    for (size_t i = 0; i < options.spec_count; i++) {
        add_switch(item, "--spec", true);
        /* Hexadecimal gives the bits, whatever the constant's type. */
        add_argument(item, alloc_format("%" PRIu32 "=0x%" PRIx64, specs[i].id, specs[i].value));
    }
    add_switch(item, "--freeze", options.flags & PROTOCOL_FREEZE);
    add_switch(item, "--strip-debug", options.flags & PROTOCOL_STRIP_DEBUG);
    add_switch(item, "--keep-debug", options.flags & PROTOCOL_KEEP_DEBUG);
    add_option(item, "--passes", options.passes);
    add_option(item, "--skip", options.skip);
    free(specs);
}

static Item read_item(const ProtocolDenial *denial)
{
    Item item = {
        .hash = protocol_hash_text(denial->hash.bytes),
        .by_user = denial->kind == PROTOCOL_DENIAL_USER,
        .text = alloc_text(denial->text.data, denial->text.size),
        .application = alloc_text(denial->application.data, denial->application.size),
    };
    time_t seconds = (time_t)(denial->time / 1000000000);
    struct tm parts;
    if (seconds > 0 && gmtime_r(&seconds, &parts))
        strftime(item.time.text, sizeof item.time.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    read_options(&item, denial->options);
    return item;
}

static void release_item(Item *item)
{
    for (size_t i = 0; i < item->argument_count; i++)
        free(item->arguments[i]);
    free(item->arguments);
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

/* In a form that a shell reads back as that one word. */
static void print_word(const char *word)
{
    if (word[strspn(word, SAFE_IN_SHELL)] == '\0') {
        printf(" %s", word);
        return;
    }
    fputs(" $'", stdout);
    for (const unsigned char *at = (const unsigned char *)word; *at != '\0'; at++) {
        if (*at < ' ' || *at > '~' || *at == '\'' || *at == '\\')
            printf("\\x%02x", *at);
        else
            putchar(*at);
    }
    putchar('\'');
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
    if (item.argument_count > 0) {
        print_label("options");
        for (size_t i = 0; i < item.argument_count; i++)
            print_word(item.arguments[i]);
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
    json_strings(&line, "options", item.arguments, item.argument_count);
    json_count(&line, "stage", item.stage);
    json_count(&line, "bytes", denial->module_size);
    if (file)
        json_path(&line, "file", file);
    json_end(&line);
    release_item(&item);
}
