#include "settings/settings.h"

#include "settings/file.h"
#include "settings/spelling.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define FILE_VERSION "1"

typedef struct Loader {
    Settings *settings;
    const SettingsRequest *request;
    SettingOrigin origin; /* of what is being read */
    unsigned line;        /* in the file, or 0 */
    const char *game;     /* whose section that line is in: NULL before any, "" in a faulty one */
    bool is_sound;
} Loader;

__attribute__((format(printf, 2, 3))) static void report(Loader *loader, const char *format, ...)
{
    loader->is_sound = false;
    if (!loader->request->report)
        return;
    char text[PATH_MAX + 512] = "";
    int used = 0;
    if (loader->line > 0)
        used = snprintf(text, sizeof text, "%s:%u: ", loader->settings->file, loader->line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, sizeof text - (size_t)used, format, arguments);
    va_end(arguments);
    loader->request->report(loader->request->context, &(SettingsProblem){loader->origin, text});
}

/* An empty variable counts as unset. */
static const char *variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

/* The XDG specification says to ignore relative paths. */
static const char *base_folder(const char *name)
{
    const char *value = variable(name);
    return value && *value == '/' ? value : NULL;
}

/* Leaves the path empty if there is no `start`, or if it does not fit. */
static void join(char path[PATH_MAX], const char *start, const char *end)
{
    bool fits = start && *start && strlen(start) + strlen(end) < PATH_MAX;
    *(fits ? stpcpy(stpcpy(path, start), end) : path) = '\0';
}

void settings_place_under(char path[PATH_MAX], const char *base, const char *in_base,
                          const char *in_home)
{
    const char *folder = base_folder(base);
    join(path, folder ? folder : base_folder("HOME"), folder ? in_base : in_home);
}

/* From the slash on, or NULL if the path does not start with a name for the home folder. */
static const char *after_home(const char *path)
{
    static const char *const starts[] = {"~/", "$HOME/", "${HOME}/"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (strncmp(path, starts[i], strlen(starts[i])) == 0)
            return strchr(path, '/');
    return NULL;
}

static bool set_path(Loader *loader, char path[PATH_MAX], const char *text)
{
    const char *rest = after_home(text);
    const char *home = base_folder("HOME");
    /* Programs run in different folders, and must still agree on what the file means. */
    bool is_good = rest ? home != NULL
                        : *text == '/' || (*text != '\0' && loader->origin != SETTING_FROM_FILE);
    if (is_good)
        join(path, rest ? home : text, rest ? rest : "");
    return is_good;
}

static void set(Loader *loader, SettingId id, const char *text)
{
    Settings *settings = loader->settings;
    const SettingKey *key = &setting_keys[id];
    Setting *setting = &settings->values[id];
    bool is_variable = loader->origin == SETTING_FROM_VARIABLE;
    bool is_path = key->kind == SETTING_PATH;
    char *path = id == SETTING_SOCKET ? settings->socket_path : settings->cache_dir;
    const char *dashes = loader->origin == SETTING_FROM_FLAG ? "--" : "";
    const char *name = is_variable ? key->variable : key->name;
    if (loader->line == 0 && key->kind == SETTING_TIME && units_time_is_ambiguous(text)) {
        report(loader, "%s%s '%.200s' " UNITS_AMBIGUOUS, dashes, name, text);
        return;
    }
    if (is_path ? set_path(loader, path, text)
                : setting_parse(id, text, is_variable, &setting->number)) {
        setting->origin = loader->origin;
        setting->line = loader->line;
        return;
    }
    report(loader, "%s%s takes %s%s, not '%.200s'", dashes, name, key->takes,
           is_path && loader->line > 0 ? " that starts with /, ~/ or $HOME/" : "", text);
}

static Setting default_of(SettingId id)
{
    return (Setting){.number = setting_keys[id].usual};
}

static bool is_requested_game(const Loader *loader)
{
    const SettingsRequest *request = loader->request;
    return (request->game && strcasecmp(loader->game, request->game) == 0) ||
           (request->steam_id != 0 &&
            strcmp(loader->game, units_format_count(request->steam_id).text) == 0);
}

/* Every game's lines are checked, so that a mistake shows before that game is launched. */
static void apply_game_line(Loader *loader, SettingId id, const char *text)
{
    const SettingKey *key = &setting_keys[id];
    Setting setting = {SETTING_FROM_FILE, loader->line, key->usual};
    if (!key->is_for_clients) {
        report(loader, "%s is for all games, so it must stand before the first [game] line",
               key->name);
    } else if (*text != '\0' && !setting_parse(id, text, false, &setting.number)) {
        report(loader, "%s takes %s, not '%.200s'", key->name, key->takes, text);
    } else if (*loader->game != '\0') {
        if (is_requested_game(loader))
            loader->settings->values[id] = setting;
        if (loader->request->visit_game)
            loader->request->visit_game(loader->request->context, loader->game, id, &setting);
    }
}

/* After a faulty section line, what no game can have of its own is still meant for all. */
static bool is_for_one_game(const Loader *loader, SettingId id)
{
    return loader->game && (*loader->game != '\0' || setting_keys[id].is_for_clients);
}

static void begin_section(Loader *loader, const SettingsLine *line)
{
    size_t word = strcspn(line->section, " \t");
    const char *name = line->section + word + strspn(line->section + word, " \t");
    bool is_game = word == strlen("game") && strncasecmp(line->section, "game", word) == 0;
    if (is_game && *name != '\0') {
        loader->game = name;
        return;
    }
    loader->game = "";
    report(loader, "%s",
           line->fault ? line->fault : "expected [game NAME]; other settings need no section");
}

/* A value that may not mean what its writer thought keeps its documented meaning, and is named. */
static void report_doubt(Loader *loader, const SettingKey *key, const SettingsLine *line)
{
    if (key->kind == SETTING_TIME && units_time_is_ambiguous(line->value))
        report(loader, "%s '%.200s' " UNITS_AMBIGUOUS "; it is read as minutes", key->name,
               line->value);
    const char *path = *line->value == '/' ? line->value : after_home(line->value);
    if (key->kind != SETTING_PATH || line->is_quoted || !path)
        return;
    if (line->comment && !strchr(" \t#;", *line->comment))
        report(loader,
               "%s is read as '%.200s', and '%.200s' as a comment; put the path in quotes, or "
               "a space after the %c",
               key->name, line->value, line->comment - 1, line->comment[-1]);
    else if (strchr(path, '$'))
        report(loader,
               "%s is read as '%.200s', since only a $HOME at the start is replaced; write the "
               "path out, or put it in quotes to keep the $",
               key->name, line->value);
}

static void apply_line(Loader *loader, const SettingsLine *line)
{
    SettingId id = setting_find(line->key);
    if (id == SETTING_COUNT) {
        const char *nearest = setting_nearest(line->key);
        if (nearest)
            report(loader, "unknown key '%.200s'; did you mean '%s'?", line->key, nearest);
        else
            report(loader, "unknown key '%.200s'; 'spvcache config' lists the keys", line->key);
        return;
    }
    report_doubt(loader, &setting_keys[id], line);
    if (is_for_one_game(loader, id)) {
        apply_game_line(loader, id, line->value);
    } else if (*line->value == '\0') {
        loader->settings->values[id] = default_of(id);
    } else {
        set(loader, id, line->value);
    }
}

static void apply_text(Loader *loader, char *text)
{
    for (SettingsLine line = {0}; settings_file_next(&text, &line);) {
        loader->line = line.number;
        if (line.section) {
            begin_section(loader, &line);
        } else if (line.fault) {
            report(loader, "%s", line.fault);
        } else if (!spelling_is_same(line.key, "version")) {
            apply_line(loader, &line);
        } else if (strcmp(line.value, FILE_VERSION) != 0) {
            report(loader, "this release reads version " FILE_VERSION ", not '%.200s'", line.value);
            break;
        }
    }
    loader->line = 0;
    loader->game = NULL;
}

static void apply_file(Loader *loader)
{
    char *path = loader->settings->file;
    const char *chosen = variable(SETTINGS_FILE_VARIABLE);
    bool is_personal = !chosen && !loader->request->system;
    if (is_personal)
        settings_place_under(path, "XDG_CONFIG_HOME", "/spvcache/config",
                             "/.config/spvcache/config");
    else
        join(path, chosen ? chosen : "/etc/spvcache/config", "");
    if (strcmp(path, "/dev/null") == 0)
        return;

    loader->origin = SETTING_FROM_FILE;
    const char *fault = NULL;
    char *text = settings_file_read(path, is_personal, &fault);
    loader->settings->file_was_read = text != NULL;
    if (text)
        apply_text(loader, text);
    else if (fault || chosen)
        report(loader, "cannot read %s: %s", path,
               fault ? fault : SETTINGS_FILE_VARIABLE " names it, but it cannot be found");
    free(text);
}

/* Last, since the socket may follow the cache folder. */
static void choose_default_places(Settings *settings, bool system)
{
    if (settings->values[SETTING_CACHE_DIR].origin == SETTING_FROM_DEFAULT) {
        if (system)
            join(settings->cache_dir, "/var/cache/spvcache", "");
        else
            settings_place_under(settings->cache_dir, "XDG_CACHE_HOME", "/spvcache",
                                 "/.cache/spvcache");
    }
    if (settings->values[SETTING_SOCKET].origin != SETTING_FROM_DEFAULT)
        return;
    const char *runtime = base_folder("XDG_RUNTIME_DIR");
    if (system)
        join(settings->socket_path, SETTINGS_SYSTEM_SOCKET, "");
    else if (runtime)
        join(settings->socket_path, runtime, "/spvcache/socket");
    else
        join(settings->socket_path, settings->cache_dir, "/socket");
}

static const char *variable_for(SettingId id)
{
    /* The Vulkan loader reads this one too, and takes any value for yes. */
    if (id == SETTING_DISABLE)
        return secure_getenv(setting_keys[id].variable) ? "yes" : NULL;
    return variable(setting_keys[id].variable);
}

bool settings_load(Settings *settings, const SettingsRequest *request)
{
    static const SettingsRequest plain = {.system = false};
    Loader loader = {settings, request ? request : &plain, .is_sound = true};
    settings->file_was_read = false;
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        settings->values[id] = default_of(id);
    apply_file(&loader);
    const Setting *max_size = &settings->values[SETTING_MAX_SIZE];
    settings->file_max_size = max_size->origin == SETTING_FROM_FILE ? max_size->number : 0;
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const char *flag = loader.request->flags[id];
        const char *text = flag ? flag : variable_for(id);
        loader.origin = flag ? SETTING_FROM_FLAG : SETTING_FROM_VARIABLE;
        if (text)
            set(&loader, id, text);
    }
    choose_default_places(settings, loader.request->system);
    return loader.is_sound;
}

uint32_t settings_parse_steam_id(const char *text)
{
    bool is_number = text && text[strspn(text, "0123456789")] == '\0';
    unsigned long long id = is_number ? strtoull(text, NULL, 10) : 0;
    return id <= UINT32_MAX ? (uint32_t)id : 0;
}

/* Other launchers set these variables too, mostly to 0. */
uint32_t settings_steam_id(void)
{
    uint32_t id = settings_parse_steam_id(variable("SteamAppId"));
    return id != 0 ? id : settings_parse_steam_id(variable("STEAM_COMPAT_APP_ID"));
}

bool settings_allow_system_daemon(const Settings *settings)
{
    return settings->values[SETTING_SOCKET].origin == SETTING_FROM_DEFAULT &&
           settings->values[SETTING_CACHE_DIR].origin == SETTING_FROM_DEFAULT;
}

static bool assigns(const char *assignment, const char *name)
{
    size_t length = strlen(name);
    return strncmp(assignment, name, length) == 0 && assignment[length] == '=';
}

bool settings_depend_on(const char *assignment)
{
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        if (!setting_keys[id].is_for_clients && assigns(assignment, setting_keys[id].variable))
            return true;
    return assigns(assignment, SETTINGS_FILE_VARIABLE) || assigns(assignment, "HOME") ||
           assigns(assignment, "XDG_CONFIG_HOME") || assigns(assignment, "XDG_CACHE_HOME") ||
           assigns(assignment, "XDG_STATE_HOME");
}
