/* Options as words of a command line, and times. */
#include "tools/entries/fields.h"

#include "tools/common/alloc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SAFE_IN_SHELL "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-=,."

/* The arguments that give a request's options to `spvcache opt`. */
typedef struct OptionWords {
    char **words;
    size_t count;
    uint32_t stage; /* which has no flag */
} OptionWords;

static void add_word(OptionWords *list, char *word)
{
    list->words = alloc_room(list->words, list->count, sizeof *list->words);
    list->words[list->count++] = word;
}

static void add_switch(OptionWords *list, const char *name, bool is_set)
{
    if (is_set)
        add_word(list, alloc_checked(strdup(name)));
}

static void add_option(OptionWords *list, const char *name, const char *value)
{
    add_switch(list, name, value);
    add_switch(list, value, value);
}

static void add_options(OptionWords *list, ProtocolBytes encoded)
{
    ProtocolSpec *specs = alloc_array(encoded.size + 1, 1);
    ProtocolOptions options;
    if (protocol_decode_options(encoded, &options, specs) != PROTOCOL_OK)
        options = (ProtocolOptions){0};
    list->stage = options.stage;
    add_option(list, "--entry", options.entry);
    for (size_t i = 0; i < options.spec_count; i++) {
        add_switch(list, "--spec", true);
        /* With all its digits, hexadecimal gives the bits, whatever the constant's type. */
        add_word(list, alloc_format("%" PRIu32 "=0x%0*" PRIx64, specs[i].id, 2 * (int)specs[i].size,
                                    specs[i].value));
    }
    add_switch(list, "--freeze", options.flags & PROTOCOL_FREEZE);
    add_switch(list, "--for-driver", options.flags & PROTOCOL_FOR_DRIVER);
    add_switch(list, "--for-size", options.flags & PROTOCOL_FOR_SIZE);
    add_switch(list, "--strip-debug", options.flags & PROTOCOL_STRIP_DEBUG);
    add_switch(list, "--keep-debug", options.flags & PROTOCOL_KEEP_DEBUG);
    add_option(list, "--passes", options.passes);
    add_option(list, "--skip", options.skip);
    free(specs);
}

static void release_words(OptionWords *options)
{
    for (size_t i = 0; i < options->count; i++)
        free(options->words[i]);
    free(options->words);
}

static void print_word(const char *word)
{
    if (word[strspn(word, SAFE_IN_SHELL)] == '\0') {
        fputs(word, stdout);
        return;
    }
    fputs("$'", stdout);
    for (const unsigned char *at = (const unsigned char *)word; *at != '\0'; at++) {
        if (*at < ' ' || *at > '~' || *at == '\'' || *at == '\\')
            printf("\\x%02x", *at);
        else
            putchar(*at);
    }
    putchar('\'');
}

void fields_print_options(const char *before, ProtocolBytes encoded, const char *after)
{
    OptionWords options = {0};
    add_options(&options, encoded);
    for (size_t i = 0; i < options.count; i++) {
        fputs(i == 0 ? before : " ", stdout);
        print_word(options.words[i]);
    }
    fputs(options.count > 0 ? after : "", stdout);
    release_words(&options);
}

void fields_json_options(JsonLine *line, ProtocolBytes encoded)
{
    OptionWords options = {0};
    add_options(&options, encoded);
    json_strings(line, "options", options.words, options.count);
    json_count(line, "stage", options.stage);
    release_words(&options);
}

Label fields_time(uint64_t nanoseconds)
{
    Label label = {0};
    time_t seconds = (time_t)(nanoseconds / 1000000000);
    struct tm parts;
    if (seconds > 0 && gmtime_r(&seconds, &parts))
        strftime(label.text, sizeof label.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return label;
}
