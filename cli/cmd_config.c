/* spvcache config */
#include "cli/command.h"
#include "tools/common/text.h"
#include "tools/config/config.h"

static ConfigSettings settings;

static bool read_setting(const Option *option, const char *value)
{
    SettingId id = setting_find(option->name);
    const SettingKey *key = &setting_keys[id];
    if (key->kind == SETTING_TIME && !options_check_time(option, value))
        return false;
    settings.flags[id] = value;
    bool is_valid = key->kind == SETTING_PATH ? *value != '\0'
                                              : setting_parse(id, value, false, &(uint64_t){0});
    return is_valid || text_complain("--%s takes %s, not '%s'", key->name, key->takes, value);
}

static const Option options[] = {
    {"socket", "PATH", "the daemon's socket", .read = read_setting},
    {"cache-dir", "DIR", "the folder of the cache", .read = read_setting},
    {"max-size", "SIZE", "the cache's cap on disk, such as 500M", .read = read_setting},
    {"workers", "N", "processes in each of the two pools", .read = read_setting},
    {"background-share", "N", "percent of a busy machine that warm-up gets", .read = read_setting},
    {"job-timeout", "TIME", "processor time allowed for one module", .read = read_setting},
    {"exit-when-idle", "TIME", "how long the daemon stays with no connection",
     .read = read_setting},
    {"app", "NAME", "show the settings of the game with this name or Steam id",
     .text = &settings.game},
    {"system", NULL, "show the settings of the daemon for all users", .flag = &settings.system},
    OPTION_JSON(&settings.json),
    {0},
};

static bool check(const Arguments *arguments)
{
    if (arguments->count > 1)
        return text_complain("give one key at most; values are set in the file: '%s'",
                             arguments->words[1]);
    if (arguments->count == 0 || setting_find(arguments->words[0]) != SETTING_COUNT)
        return true;
    const char *key = arguments->words[0];
    const char *nearest = setting_nearest(key);
    return nearest ? text_complain("unknown key '%s'; did you mean '%s'?", key, nearest)
                   : text_complain("unknown key '%s'", key);
}

static ExitStatus run(const Arguments *arguments)
{
    settings.key = arguments->count > 0 ? arguments->words[0] : NULL;
    return config_show(&settings) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_config = {
    .name = "config",
    .summary = "show each setting and where it comes from",
    .usage = {"[KEY] [OPTION]..."},
    .description =
        "Show the settings, or only the value of KEY. Each comes from a flag, else a variable,\n"
        "else $XDG_CONFIG_HOME/spvcache/config, which has lines such as 'max-size = 4G'. After a\n"
        "line '[game NAME]' there, 'timeout' and the keys after it are for that game. The flags "
        "are\n"
        "those of spvcached, and show what a daemon started with them would use. So max-size\n"
        "may be a higher cap that the cache remembers. Nothing is changed.\n"
        "The exit status is 1 if the file or a variable has a mistake.\n\n"
        "Example: spvcache config max-size\n",
    .options = options,
    .operands = OPERANDS_WORDS,
    .check = check,
    .main = run,
};
