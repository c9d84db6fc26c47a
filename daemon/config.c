/* Reads the daemon's command line, and through it the other settings. */
#include "daemon/config.h"

#include "daemon/log.h"
#include "daemon/state_folder.h"
#include "settings/settings.h"
#include "settings/spelling.h"
#include "store/store.h"

#include <assert.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { EXIT_USAGE = 2, OTHER_FLAG_COUNT = 3, FIRST_SETTING_FLAG = 256 };

static_assert(SETTING_MIN_CACHE_SIZE >= STORE_MIN_SIZE, "the store must take every size allowed");

static const char usage[] =
    "Usage: spvcached [OPTION]...\n"
    "Optimize and cache SPIR-V for clients on a Unix socket. Runs in the foreground.\n"
    "A flag overrides the environment, which overrides $XDG_CONFIG_HOME/spvcache/config\n"
    "(with --system, /etc/spvcache/config). 'spvcache config' shows the outcome.\n"
    "\n"
    "  --socket PATH             default: $SPVCACHE_SOCKET, or $XDG_RUNTIME_DIR/spvcache/socket\n"
    "  --cache-dir FOLDER        default: $SPVCACHE_DIR, or $XDG_CACHE_HOME/spvcache\n"
    "  --max-size SIZE           the cache's cap on disk, such as 500M\n"
    "                            (default: $SPVCACHE_MAX_SIZE, or 1G or a higher last cap)\n"
    "  --workers N               processes in each of the two pools\n"
    "                            (default: $SPVCACHE_WORKERS, or one per core)\n"
    "  --background-share N      percent of a busy machine that warm-up gets\n"
    "                            (default: $SPVCACHE_BACKGROUND_SHARE, or 4)\n"
    "  --job-timeout TIME        processor time allowed for one module\n"
    "                            (default: $SPVCACHE_JOB_TIMEOUT, or 10s)\n"
    "  --exit-when-idle TIME     exit after that long with no connection\n"
    "                            (default: $SPVCACHE_EXIT_WHEN_IDLE, or never)\n"
    "  --system                  serve every user, on " SETTINGS_SYSTEM_SOCKET "\n"
    "  --help, --version\n"
    "\n"
    "Example: spvcached --max-size 4G --workers 4\n";

/* `flags` is zeroed, with room for every setting, the other flags and a terminator. */
static void list_flags(struct option *flags)
{
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        if (!setting_keys[id].is_for_clients) {
            *flags++ = (struct option){setting_keys[id].name, required_argument, NULL,
                                       FIRST_SETTING_FLAG + (int)id};
        }
    }
    *flags++ = (struct option){"system", no_argument, NULL, 'S'};
    *flags++ = (struct option){"help", no_argument, NULL, 'h'};
    *flags = (struct option){"version", no_argument, NULL, 'V'};
}

static void refuse_flag(const struct option *flags, const char *argument)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    Spelling spelling = {.word = name};
    for (; flags->name; flags++) {
        spelling_consider(&spelling, flags->name);
    }
    if (spelling.nearest) {
        log_message("unknown option %s; did you mean --%s?", argument, spelling.nearest);
    } else {
        log_message("unknown option %s; see --help", argument);
    }
}

/* A mistake in the file or a variable must not leave games without a cache. */
static void log_problem(void *context, const SettingsProblem *problem)
{
    bool *has_bad_flag = context;
    bool is_flag = problem->origin == SETTING_FROM_FLAG;
    *has_bad_flag |= is_flag;
    log_message("%s%s", is_flag ? "" : "warning: ", problem->text);
}

static bool load(Config *config, SettingsRequest request)
{
    Settings settings;
    bool has_bad_flag = false;
    request.report = log_problem;
    request.context = &has_bad_flag;
    settings_load(&settings, &request);
    if (has_bad_flag) {
        return false;
    }
    if (!settings.cache_dir[0] || !settings.socket_path[0]) {
        log_message("no usable place for the cache or the socket: set HOME, or give --cache-dir; "
                    "a path must be under %d bytes",
                    PATH_MAX);
        return false;
    }
    uint64_t workers = settings.values[SETTING_WORKERS].number;
    uint64_t idle_ms = settings.values[SETTING_EXIT_WHEN_IDLE].number;
    *config = (Config){
        .max_size = settings.values[SETTING_MAX_SIZE].number,
        .keeps_higher_cap = settings.values[SETTING_MAX_SIZE].origin <= SETTING_FROM_FILE,
        .configured_size = settings.file_max_size,
        .workers = workers == SETTING_AUTO ? uv_available_parallelism() : (unsigned)workers,
        .background_percent = (unsigned)settings.values[SETTING_BACKGROUND_SHARE].number,
        .job_timeout_ms = settings.values[SETTING_JOB_TIMEOUT].number,
        .idle_exit_ms = idle_ms == SETTING_AUTO || idle_ms == SETTING_NEVER ? 0 : idle_ms,
        .system = request.system,
    };
    snprintf(config->socket_path, sizeof config->socket_path, "%s", settings.socket_path);
    snprintf(config->cache_dir, sizeof config->cache_dir, "%s", settings.cache_dir);
    state_folder_find(config->state_dir, config->cache_dir, config->system);
    return true;
}

bool config_parse(Config *config, int argc, char **argv, int *exit_status)
{
    struct option flags[SETTING_COUNT + OTHER_FLAG_COUNT + 1] = {{0}};
    list_flags(flags);
    SettingsRequest request = {.system = false};
    *exit_status = EXIT_USAGE;
    for (int flag; (flag = getopt_long(argc, argv, ":h", flags, NULL)) != -1;) {
        switch (flag) {
        case 'h':
        case 'V':
            fputs(flag == 'h' ? usage : "spvcached " SPVCACHE_VERSION "\n", stdout);
            *exit_status = EXIT_SUCCESS;
            return false;
        case '?':
            refuse_flag(flags, argv[optind - 1]);
            return false;
        case ':':
            log_message("no value for %s; see --help", argv[optind - 1]);
            return false;
        case 'S':
            request.system = true;
            break;
        default:
            request.flags[flag - FIRST_SETTING_FLAG] = optarg;
        }
    }
    if (optind < argc) {
        log_message("unexpected argument '%s'; see --help", argv[optind]);
        return false;
    }
    return load(config, request);
}
