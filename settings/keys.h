/* Every setting, and the values that it takes. */
#ifndef SPVCACHE_SETTINGS_KEYS_H
#define SPVCACHE_SETTINGS_KEYS_H

#include "settings/units.h"

typedef enum SettingId {
    SETTING_SOCKET,
    SETTING_CACHE_DIR,
    SETTING_MAX_SIZE,
    SETTING_WORKERS,
    SETTING_BACKGROUND_SHARE,
    SETTING_JOB_TIMEOUT,
    SETTING_EXIT_WHEN_IDLE,
    SETTING_TIMEOUT,
    SETTING_DISABLE,
    SETTING_RECORD,
    SETTING_RECORDING_SIZE,
    SETTING_COUNT,
} SettingId;

typedef enum SettingKind {
    SETTING_PATH,
    SETTING_SIZE,
    SETTING_TIME,
    SETTING_NUMBER,
    SETTING_SWITCH
} SettingKind;

#define SETTING_AUTO UINT64_C(0) /* the program chooses; for a key that has it as its default */
#define SETTING_NEVER UINT64_MAX
#define SETTING_NO UINT64_C(1)
#define SETTING_YES UINT64_C(2)
#define SETTING_MIN_CACHE_SIZE (UINT64_C(1) << 20)

typedef struct SettingKey {
    const char *name; /* in the file; after "--" it is the daemon's flag */
    const char *variable;
    const char *takes; /* completes "NAME takes ..." */
    SettingKind kind;
    bool is_for_clients; /* the daemon has no use for it, and no flag; a game can have its own */
    bool may_be_never;
    uint64_t usual; /* the default of a number */
    uint64_t least;
    uint64_t most;
} SettingKey;

extern const SettingKey setting_keys[SETTING_COUNT];

/* Letter case, hyphens, underscores and spaces do not count. SETTING_COUNT if there is none. */
SettingId setting_find(const char *name);

/* The key that a wrong name was probably meant for, or NULL. */
const char *setting_nearest(const char *name);

/* For any key but a path. `number` stays as it is if the text is not what the key takes. */
bool setting_parse(SettingId id, const char *text, bool is_variable, uint64_t *number);

/* A spelling that setting_parse reads as that number. */
UnitsText setting_format(SettingId id, uint64_t number);

#endif
