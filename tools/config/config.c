#include "tools/config/config.h"

#include "settings/settings.h"
#include "store/cap.h"
#include "tools/common/alloc.h"
#include "tools/common/json.h"
#include "tools/common/terminal.h"
#include "tools/common/text.h"
#include "tools/launches/history.h"
#include "tools/steam/steam.h"

#include <stdlib.h>
#include <string.h>

enum { KEY_WIDTH = sizeof "background-share" - 1, MAX_VALUE_WIDTH = 40 };

static void complain(void *count, const SettingsProblem *problem)
{
    ++*(size_t *)count;
    text_complain("%s", problem->text);
}

/* The caller frees it. */
static char *value_of(const Settings *settings, SettingId id)
{
    if (setting_keys[id].kind == SETTING_PATH)
        return alloc_format("%s",
                            id == SETTING_SOCKET ? settings->socket_path : settings->cache_dir);
    return alloc_format("%s", setting_format(id, settings->values[id].number).text);
}

/* The caller frees it. */
static char *source_of(const Settings *settings, SettingId id)
{
    switch (settings->values[id].origin) {
    case SETTING_FROM_FILE:
        return alloc_format("%s:%u", settings->file, settings->values[id].line);
    case SETTING_FROM_VARIABLE:
        return alloc_format("$%s", setting_keys[id].variable);
    case SETTING_FROM_FLAG:
        return alloc_format("--%s", setting_keys[id].name);
    case SETTING_FROM_CACHE:
        return alloc_format("remembered by the cache");
    default:
        return alloc_format("default");
    }
}

static void add_number(JsonLine *line, const SettingKey *key, uint64_t number)
{
    if (key->kind == SETTING_TIME)
        json_seconds(line, "seconds", (double)number / 1000);
    else if (key->kind == SETTING_SIZE || key->kind == SETTING_NUMBER)
        json_count(line, key->kind == SETTING_SIZE ? "bytes" : "count", number);
}

static void print_json(const Settings *settings, SettingId id, const char *value, const char *game)
{
    static const char *const origins[] = {
        [SETTING_FROM_DEFAULT] = "default",   [SETTING_FROM_FILE] = "file",
        [SETTING_FROM_VARIABLE] = "variable", [SETTING_FROM_FLAG] = "flag",
        [SETTING_FROM_CACHE] = "cache",
    };
    const SettingKey *key = &setting_keys[id];
    const Setting *setting = &settings->values[id];
    JsonLine line = json_begin(stdout);
    if (game)
        json_path(&line, "game", game);
    json_string(&line, "key", key->name);
    json_path(&line, "value", value);
    if (setting->number != SETTING_AUTO && setting->number != SETTING_NEVER)
        add_number(&line, key, setting->number);
    json_string(&line, "origin", origins[setting->origin]);
    json_string(&line, "variable", key->variable);
    json_path(&line, "file", settings->file);
    if (setting->origin == SETTING_FROM_FILE)
        json_count(&line, "line", setting->line);
    json_end(&line);
}

static void print_row(const Settings *settings, SettingId id, const char *value, int width)
{
    bool is_chosen = settings->values[id].origin != SETTING_FROM_DEFAULT;
    printf("%-*s = %s", KEY_WIDTH, setting_keys[id].name,
           is_chosen ? terminal_colour(stdout, COLOUR_GREEN) : "");
    text_write(stdout, value);
    int padding = width - (int)strlen(value);
    printf("%s%*s  # ", is_chosen ? terminal_colour(stdout, COLOUR_PLAIN) : "",
           padding > 0 ? padding : 0, "");
    char *source = source_of(settings, id);
    text_line("%s", source);
    free(source);
}

static void print_all(const Settings *settings, bool json)
{
    char *values[SETTING_COUNT];
    int width = 0;
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        values[id] = value_of(settings, id);
        int length = (int)strlen(values[id]);
        width = length > width && length <= MAX_VALUE_WIDTH ? length : width;
    }
    if (!json)
        text_line("# %s: %s", settings->file_was_read ? "read" : "not read",
                  settings->file[0] ? settings->file : "any file, for want of HOME");
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        if (json)
            print_json(settings, id, values[id], NULL);
        else
            print_row(settings, id, values[id], width);
        free(values[id]);
    }
}

/* A script needs a path's exact bytes. */
static void print_one(const Settings *settings, SettingId id, bool json)
{
    char *value = value_of(settings, id);
    if (json)
        print_json(settings, id, value, NULL);
    else if (terminal_is_live(stdout))
        text_line("%s", value);
    else
        puts(value);
    free(value);
}

typedef struct GameListing {
    Settings *settings; /* its values are overwritten */
    bool json;
    const char *game; /* of the line before */
} GameListing;

static void print_game_line(void *context, const char *game, SettingId id, const Setting *setting)
{
    GameListing *listing = context;
    if (!listing->json && game != listing->game) {
        putchar('\n');
        text_line("[game %s]", game);
    }
    listing->game = game;
    listing->settings->values[id] = *setting;
    UnitsText value = setting_format(id, setting->number);
    if (listing->json)
        print_json(listing->settings, id, value.text, game);
    else
        print_row(listing->settings, id, value.text, 0);
}

static void print_games(const Settings *settings, const ConfigSettings *wanted)
{
    Settings shown = *settings;
    Settings unused;
    GameListing listing = {.settings = &shown, .json = wanted->json};
    settings_load(&unused, &(SettingsRequest){.system = wanted->system,
                                              .visit_game = print_game_line,
                                              .context = &listing});
}

/* A section may have the game's name where the user gave its Steam id, or the other way round. */
static Game find_game(const char *text)
{
    Game game = {.steam_id = settings_parse_steam_id(text)};
    char *steam_name = game.steam_id != 0 ? steam_app_name(game.steam_id) : NULL;
    snprintf(game.name, sizeof game.name, "%s", steam_name ? steam_name : text);
    free(steam_name);
    History history = history_read();
    for (size_t i = history.count; i-- > 0;)
        if (game_is_called(&history.games[i].game, text))
            game = history.games[i].game;
    free(history.games);
    return game;
}

void config_recall_cap(Settings *settings)
{
    Setting *cap = &settings->values[SETTING_MAX_SIZE];
    uint64_t in_force = cap_foresee(&(StoreConfig){
        .directory = settings->cache_dir,
        .max_size = cap->number,
        .keeps_higher_cap = cap->origin <= SETTING_FROM_FILE,
        .configured_size = settings->file_max_size,
    });
    if (in_force != cap->number)
        *cap = (Setting){.origin = SETTING_FROM_CACHE, .number = in_force};
}

bool config_show(const ConfigSettings *wanted)
{
    size_t problem_count = 0;
    Game game = wanted->game ? find_game(wanted->game) : (Game){0};
    SettingsRequest request = {.system = wanted->system,
                               .game = game.name,
                               .steam_id = game.steam_id,
                               .report = complain,
                               .context = &problem_count};
    memcpy(request.flags, wanted->flags, sizeof request.flags);
    Settings settings;
    settings_load(&settings, &request);
    config_recall_cap(&settings);
    if (wanted->key)
        print_one(&settings, setting_find(wanted->key), wanted->json);
    else
        print_all(&settings, wanted->json);
    if (!wanted->key && !wanted->game)
        print_games(&settings, wanted);
    return problem_count == 0;
}
