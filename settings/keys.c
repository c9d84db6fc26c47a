#include "settings/keys.h"

#include "settings/spelling.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_MS UINT64_C(1000000000000)

const SettingKey setting_keys[SETTING_COUNT] = {
    [SETTING_SOCKET] = {"socket", "SPVCACHE_SOCKET", "a path", .kind = SETTING_PATH},
    [SETTING_CACHE_DIR] = {"cache-dir", "SPVCACHE_DIR", "a path", .kind = SETTING_PATH},
    [SETTING_MAX_SIZE] = {"max-size", "SPVCACHE_MAX_SIZE", "a size from 1M to 16T", SETTING_SIZE,
                          .usual = 1 << 30, .least = SETTING_MIN_CACHE_SIZE,
                          .most = UINT64_C(1) << 44},
    [SETTING_WORKERS] = {"workers", "SPVCACHE_WORKERS", "a number from 1 to 1024, or auto",
                         SETTING_NUMBER, .least = 1, .most = 1024},
    [SETTING_BACKGROUND_SHARE] = {"background-share", "SPVCACHE_BACKGROUND_SHARE",
                                  "a percentage from 1 to 100, without the sign", SETTING_NUMBER,
                                  .usual = 4, .least = 1, .most = 100},
    [SETTING_JOB_TIMEOUT] = {"job-timeout", "SPVCACHE_JOB_TIMEOUT",
                             "a time of at least 1ms, such as 30s", SETTING_TIME, .usual = 10000,
                             .least = 1, .most = LONGEST_MS},
    [SETTING_EXIT_WHEN_IDLE] = {"exit-when-idle", "SPVCACHE_EXIT_WHEN_IDLE",
                                "a time of at least 1ms, such as 10min, or never or auto",
                                SETTING_TIME, .may_be_never = true, .least = 1, .most = LONGEST_MS},
    [SETTING_TIMEOUT] = {"timeout", "SPVCACHE_TIMEOUT_MS",
                         "a time with its unit, such as 500ms or 2s, or auto", SETTING_TIME,
                         .is_for_clients = true, .least = 1, .most = INT64_MAX},
    [SETTING_DISABLE] = {"disable", "SPVCACHE_DISABLE", "yes or no", SETTING_SWITCH,
                         .is_for_clients = true, .usual = SETTING_NO, .least = SETTING_NO,
                         .most = SETTING_YES},
    [SETTING_RECORD] = {"record", "SPVCACHE_RECORD", "yes or no", SETTING_SWITCH,
                        .is_for_clients = true, .usual = SETTING_YES, .least = SETTING_NO,
                        .most = SETTING_YES},
    [SETTING_RECORDING_SIZE] = {"recording-size", "SPVCACHE_RECORDING_SIZE",
                                "a size from 1M to 16T", SETTING_SIZE, .is_for_clients = true,
                                .usual = 1 << 30, .least = 1 << 20, .most = UINT64_C(1) << 44},
};

SettingId setting_find(const char *name)
{
    SettingId id = 0;
    while (id < SETTING_COUNT && !spelling_is_same(name, setting_keys[id].name))
        id++;
    return id;
}

const char *setting_nearest(const char *name)
{
    Spelling spelling = {.word = name};
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        if (spelling_is_same(name, setting_keys[id].variable))
            return setting_keys[id].name;
        spelling_consider(&spelling, setting_keys[id].name);
    }
    return spelling.nearest;
}

static bool parse_whole(const char *text, uint64_t *number)
{
    char *end = NULL;
    long long value = strtoll(text, &end, 10);
    *number = (uint64_t)value;
    return value > 0 && *end == '\0';
}

static bool parse_switch(const char *text, uint64_t *number)
{
    static const char *const words[][2] = {
        {"no", "yes"}, {"false", "true"}, {"off", "on"}, {"0", "1"}};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        bool is_yes = spelling_is_same(text, words[i][1]);
        if (is_yes || spelling_is_same(text, words[i][0])) {
            *number = is_yes ? SETTING_YES : SETTING_NO;
            return true;
        }
    }
    return false;
}

static bool parse_amount(SettingId id, const char *text, bool is_variable, uint64_t *number)
{
    /* Its variable counts milliseconds and all other times seconds, so we do not guess. */
    if (id == SETTING_TIMEOUT)
        return (is_variable && parse_whole(text, number)) ||
               units_parse_time(text, UNITS_NEEDED, number);
    switch (setting_keys[id].kind) {
    case SETTING_SIZE:
        return units_parse_size(text, number);
    case SETTING_TIME:
        return units_parse_time(text, UNITS_SECONDS, number);
    case SETTING_SWITCH:
        return parse_switch(text, number);
    default:
        return parse_whole(text, number);
    }
}

bool setting_parse(SettingId id, const char *text, bool is_variable, uint64_t *number)
{
    const SettingKey *key = &setting_keys[id];
    uint64_t value = 0;
    if (key->usual == SETTING_AUTO && spelling_is_same(text, "auto"))
        value = SETTING_AUTO;
    else if (key->may_be_never && spelling_is_same(text, "never"))
        value = SETTING_NEVER;
    else if (!parse_amount(id, text, is_variable, &value) || value < key->least ||
             value > key->most)
        return false;
    *number = value;
    return true;
}

UnitsText setting_format(SettingId id, uint64_t number)
{
    if (number == SETTING_AUTO)
        return (UnitsText){"auto"};
    if (number == SETTING_NEVER)
        return (UnitsText){"never"};
    switch (setting_keys[id].kind) {
    case SETTING_SIZE:
        return units_format_size(number);
    case SETTING_TIME:
        return units_format_time(number);
    case SETTING_SWITCH:
        return number == SETTING_YES ? (UnitsText){"yes"} : (UnitsText){"no"};
    default:
        return units_format_count(number);
    }
}
