/*
 * The settings of the daemon, the commands, the library and the layer: the default, then the
 * configuration file, with a game's own section last, then the environment, then flags. Nothing
 * here prints, blocks or keeps state, since it also runs inside games.
 */
#ifndef SPVCACHE_SETTINGS_SETTINGS_H
#define SPVCACHE_SETTINGS_SETTINGS_H

#include "settings/keys.h"

#include <limits.h>

#define SETTINGS_SYSTEM_SOCKET "/run/spvcache/socket"
#define SETTINGS_FILE_VARIABLE "SPVCACHE_CONFIG"
/* Set by a command that has applied a game's settings for the programs that it starts. */
#define SETTINGS_APPLIED_VARIABLE "SPVCACHE_LAUNCHED"

typedef enum SettingOrigin {
    SETTING_FROM_DEFAULT,
    SETTING_FROM_FILE,
    SETTING_FROM_VARIABLE,
    SETTING_FROM_FLAG,
    SETTING_FROM_CACHE, /* the cap that it remembers; settings_load never gives this */
} SettingOrigin;

typedef struct Setting {
    SettingOrigin origin;
    unsigned line;   /* if it is from the file */
    uint64_t number; /* bytes, milliseconds or a count; or SETTING_AUTO or SETTING_NEVER */
} Setting;

/* A path is empty if the environment gives no place for it, or if it does not fit. */
typedef struct Settings {
    Setting values[SETTING_COUNT];
    char socket_path[PATH_MAX];
    char cache_dir[PATH_MAX];
    char file[PATH_MAX]; /* whether or not it exists */
    bool file_was_read;
    uint64_t file_max_size; /* even if it is overridden; 0 if the file gives none */
} Settings;

typedef struct SettingsProblem {
    SettingOrigin origin;
    const char *text; /* says where, as in "FILE:3: unknown key"; may hold any bytes */
} SettingsProblem;

typedef struct SettingsRequest {
    bool system;                      /* those of the daemon that serves every user */
    const char *game;                 /* the name whose section applies, or NULL */
    uint32_t steam_id;                /* likewise, or 0 */
    const char *flags[SETTING_COUNT]; /* NULL where none was given */
    void (*report)(void *context, const SettingsProblem *problem); /* may be NULL */
    /* Gets each setting in each game's section, whichever game is asked for. May be NULL. */
    void (*visit_game)(void *context, const char *game, SettingId id, const Setting *setting);
    void *context;
} SettingsRequest;

/*
 * Always gives every value: whatever is wrong is reported and counts as not given. False if there
 * was something to report. `request` may be NULL.
 */
bool settings_load(Settings *settings, const SettingsRequest *request);

/* `in_base` under the folder that the XDG variable `base` names, else `in_home` under HOME. The
 * path is empty if there is neither, or if it does not fit. */
void settings_place_under(char path[PATH_MAX], const char *base, const char *in_base,
                          const char *in_home);

/* 0 if the text is NULL or no id of an application. */
uint32_t settings_parse_steam_id(const char *text);

/* The id that Steam gives the game in its environment, or 0. */
uint32_t settings_steam_id(void);

/* True unless the user has chosen a socket or a cache folder. */
bool settings_allow_system_daemon(const Settings *settings);

/* True for a "NAME=VALUE" that a daemon with a named socket needs to arrive at these settings. */
bool settings_depend_on(const char *assignment);

#endif
