/* A value is judged alone here; option_checks.c judges the options together. */
#include "cli/options/values.h"

#include "base/alloc.h"
#include "base/text.h"
#include "protocol/deny.h"
#include "settings/units.h"
#include "tools/common/spec_value.h"
#include "tools/reduce/engine/engine.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_JOBS = 256, MAX_TIMEOUT_MS = 24 * 60 * 60 * 1000 };

static bool set_once(const char **field, const char *name, const char *value)
{
    if (*field)
        return text_complain("%s is given twice", name);
    *field = value;
    return *value != '\0' || text_complain("%s needs a name, not an empty string", name);
}

static bool is_clear_time(const char *name, const char *value)
{
    return !units_time_is_ambiguous(value) ||
           text_complain("--%s '%s' " UNITS_AMBIGUOUS, name, value);
}

static bool append_to_list(char **list, const char *value)
{
    char *before = *list;
    if (*value != '\0') {
        *list = before ? alloc_format("%s,%s", before, value) : alloc_format("%s", value);
        free(before);
    }
    return true;
}

bool option_read_output(Options *options, const char *value)
{
    return set_once(&options->output, "-o", value);
}

bool option_read_out_dir(Options *options, const char *value)
{
    return set_once(&options->out_dir, "--out-dir", value);
}

bool option_read_passes(Options *options, const char *value)
{
    return append_to_list(&options->optimizer.passes, value);
}

bool option_read_skip(Options *options, const char *value)
{
    return append_to_list(&options->optimizer.skip, value);
}

bool option_read_spec(Options *options, const char *value)
{
    return spec_add_settings(&options->optimizer.spec, value);
}

bool option_read_entry(Options *options, const char *value)
{
    return set_once(&options->optimizer.entry, "--entry", value);
}

bool option_read_app(Options *options, const char *value)
{
    return set_once(&options->app, "--app", value);
}

bool option_read_older_than(Options *options, const char *value)
{
    if (options->has_older_than)
        return text_complain("--older-than is given twice");
    if (!is_clear_time("older-than", value))
        return false;
    options->has_older_than = true;
    return units_parse_time(value, UNITS_NEEDED, &options->older_than_ms) ||
           text_complain("--older-than needs a time with a unit, such as 30d or 12h, not '%s'",
                         value);
}

bool option_read_hash(Options *options, const char *value)
{
    if (!protocol_read_hash(value, &(ProtocolHash){0}))
        return text_complain("--hash needs %d hexadecimal digits, not '%s'", PROTOCOL_HASH_DIGITS,
                             value);
    return set_once(&options->hash, "--hash", value);
}

bool option_read_note(Options *options, const char *value)
{
    options->note = value;
    return true;
}

bool option_read_jobs(Options *options, const char *value)
{
    char *end = NULL;
    long jobs = strtol(value, &end, 10);
    if (*end != '\0' || jobs < 1)
        return text_complain("-j needs a whole number of 1 or more, not '%s'", value);
    options->jobs = jobs > MAX_JOBS ? MAX_JOBS : (unsigned)jobs;
    return true;
}

bool option_read_seed(Options *options, const char *value)
{
    return spec_value_read(value, (SpecType){SPEC_UNSIGNED, 64}, &options->seed) == SPEC_READ ||
           text_complain("--seed needs a whole number of 0 or more, not '%s'", value);
}

bool option_read_timeout(Options *options, const char *value)
{
    uint64_t ms = 0;
    if (!units_parse_time(value, UNITS_SECONDS, &ms) || ms < 1 || ms > MAX_TIMEOUT_MS)
        return text_complain("--timeout needs a time from 1ms to 24h, such as 30s, not '%s'",
                             value);
    options->timeout_ms = (unsigned)ms;
    return is_clear_time("timeout", value);
}

static bool read_setting(Options *options, SettingId id, const char *value)
{
    const SettingKey *key = &setting_keys[id];
    uint64_t number = 0;
    if (key->kind == SETTING_TIME && !is_clear_time(key->name, value))
        return false;
    options->settings[id] = value;
    return (key->kind == SETTING_PATH ? *value != '\0'
                                      : setting_parse(id, value, false, &number)) ||
           text_complain("--%s takes %s, not '%s'", key->name, key->takes, value);
}

bool option_read_socket(Options *options, const char *value)
{
    return read_setting(options, SETTING_SOCKET, value);
}

bool option_read_cache_dir(Options *options, const char *value)
{
    return read_setting(options, SETTING_CACHE_DIR, value);
}

bool option_read_max_size(Options *options, const char *value)
{
    return read_setting(options, SETTING_MAX_SIZE, value);
}

bool option_read_workers(Options *options, const char *value)
{
    return read_setting(options, SETTING_WORKERS, value);
}

bool option_read_background_share(Options *options, const char *value)
{
    return read_setting(options, SETTING_BACKGROUND_SHARE, value);
}

bool option_read_job_timeout(Options *options, const char *value)
{
    return read_setting(options, SETTING_JOB_TIMEOUT, value);
}

bool option_read_exit_when_idle(Options *options, const char *value)
{
    return read_setting(options, SETTING_EXIT_WHEN_IDLE, value);
}

bool option_read_watch(Options *options, const char *value)
{
    enum { LEAST_MS = 10, MOST_MS = 24 * 60 * 60 * 1000 };
    uint64_t milliseconds = 0;
    if (!units_parse_time(value, UNITS_SECONDS, &milliseconds) || milliseconds < LEAST_MS ||
        milliseconds > MOST_MS)
        return text_complain("--watch needs a time from 10ms to 1d, not '%s'", value);
    options->watch_ms = (unsigned)milliseconds;
    return is_clear_time("watch", value);
}

bool option_read_finders(Options *options, const char *value)
{
    if (value[strspn(value, ", ")] == '\0')
        return text_complain("--finders needs the name of a finder");
    char error[REDUCE_REASON_SIZE];
    return reduce_finders_valid(value, error) ? append_to_list(&options->finders, value)
                                              : text_complain("%s", error);
}

static bool read_positive(const char *text, uint8_t bits, uint64_t *number)
{
    return spec_value_read(text, (SpecType){SPEC_UNSIGNED, bits}, number) == SPEC_READ &&
           *number > 0;
}

bool option_read_target_function(Options *options, const char *value)
{
    uint64_t id = 0;
    if (!read_positive(value + (*value == '%'), 32, &id))
        return text_complain("--target-function needs an id such as 4 or %%4, not '%s'", value);
    options->target_function = (uint32_t)id;
    return true;
}

bool option_read_step_limit(Options *options, const char *value)
{
    return read_positive(value, 64, &options->step_limit) ||
           text_complain("--step-limit needs a whole number of 1 or more, not '%s'", value);
}
