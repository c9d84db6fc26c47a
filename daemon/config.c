/* Reads the daemon's command line. */
#include "daemon/config.h"

#include "daemon/log.h"
#include "protocol/location.h"
#include "store/store.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <uv.h>

enum { EXIT_USAGE = 2, DEFAULT_MAX_SIZE = 1 << 30, DEFAULT_TIMEOUT_MS = 10000, MAX_WORKERS = 1024 };

static const char usage[] =
    "Usage: spvcached [OPTION]...\n"
    "Optimize and cache SPIR-V for clients on a Unix socket. Runs in the foreground.\n"
    "\n"
    "  --socket PATH             default: $SPVCACHE_SOCKET, or $XDG_RUNTIME_DIR/spvcache/socket\n"
    "  --cache-dir FOLDER        default: $SPVCACHE_DIR, or $XDG_CACHE_HOME/spvcache\n"
    "  --max-size SIZE           the cache's cap on disk, such as 500M\n"
    "                            (default: $SPVCACHE_MAX_SIZE, or 1G)\n"
    "  --workers N               processes in each of the two pools (default: one per core)\n"
    "  --job-timeout SECONDS     processor time allowed for one module (default: 10)\n"
    "  --exit-when-idle SECONDS  exit after that long with no connection (default: never)\n"
    "  --system                  serve every user, on " PROTOCOL_SYSTEM_SOCKET "\n"
    "  --help, --version\n"
    "\n"
    "Example: spvcached --max-size 4G --workers 4\n";

static const char size_range[] = "a size from 1M to 16T";

static const struct option flags[] = {
    {"socket", required_argument, NULL, 's'},
    {"cache-dir", required_argument, NULL, 'd'},
    {"max-size", required_argument, NULL, 'm'},
    {"workers", required_argument, NULL, 'w'},
    {"job-timeout", required_argument, NULL, 't'},
    {"exit-when-idle", required_argument, NULL, 'i'},
    {"system", no_argument, NULL, 'S'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

/* "1G", "1.5 GiB", "500mb" or plain bytes. Units are powers of 1024. */
static bool parse_size(const char *text, uint64_t *bytes)
{
    static const char units[] = "KMGT";
    char *end;
    double size = strtod(text, &end);
    end += strspn(end, " ");
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        size *= (double)(UINT64_C(1) << (10 * (unit - units + 1)));
        end += tolower((unsigned char)end[1]) == 'i' ? 2 : 1;
    }
    bool valid = (!*end || strcasecmp(end, "B") == 0) && size >= STORE_MIN_SIZE && size <= 0x1p44;
    *bytes = valid ? (uint64_t)size : 0;
    return valid;
}

static bool parse_seconds(const char *text, uint64_t *milliseconds)
{
    char *end;
    double seconds = strtod(text, &end);
    bool valid = !*end && seconds >= 0.001 && seconds <= 1e9;
    *milliseconds = valid ? (uint64_t)(seconds * 1000) : 0;
    return valid;
}

static bool parse_workers(const char *text, unsigned *workers)
{
    char *end;
    long count = strtol(text, &end, 10);
    *workers = (unsigned)count;
    return !*end && count >= 1 && count <= MAX_WORKERS;
}

/* Through the environment, so that one place follows from the other as it does for clients. */
static bool set_place(const char *variable, const char *path)
{
    return *path && setenv(variable, path, 1) == 0;
}

/* NULL, or what the flag wanted in place of this value. */
static const char *apply_flag(Config *config, int flag, const char *value)
{
    static const char seconds[] = "a number of seconds, at least 0.001";
    switch (flag) {
    case 's':
        return set_place("SPVCACHE_SOCKET", value) ? NULL : "a path";
    case 'd':
        return set_place("SPVCACHE_DIR", value) ? NULL : "a path";
    case 'm':
        return parse_size(value, &config->max_size) ? NULL : size_range;
    case 'w':
        return parse_workers(value, &config->workers) ? NULL : "a number from 1 to 1024";
    case 't':
        return parse_seconds(value, &config->job_timeout_ms) ? NULL : seconds;
    case 'i':
        return parse_seconds(value, &config->idle_exit_ms) ? NULL : seconds;
    default:
        config->system = true;
        return NULL;
    }
}

static void set_default_place(const char *variable, const char *path)
{
    const char *chosen = getenv(variable);
    if (!chosen || !*chosen) {
        set_place(variable, path);
    }
}

static bool find_places(Config *config)
{
    if (config->system) {
        set_default_place("SPVCACHE_SOCKET", PROTOCOL_SYSTEM_SOCKET);
        set_default_place("SPVCACHE_DIR", "/var/cache/spvcache");
    }
    if (!protocol_cache_dir(config->cache_dir, sizeof config->cache_dir) ||
        !protocol_socket_path(config->socket_path, sizeof config->socket_path)) {
        log_message("no usable place for the cache or the socket: set HOME, or give --cache-dir; "
                    "a path must be under %d bytes",
                    PATH_MAX);
        return false;
    }
    return true;
}

static bool find_max_size(Config *config)
{
    const char *text = getenv("SPVCACHE_MAX_SIZE");
    if (config->max_size || !text || !*text) {
        config->max_size = config->max_size ? config->max_size : DEFAULT_MAX_SIZE;
    } else if (!parse_size(text, &config->max_size)) {
        log_message("SPVCACHE_MAX_SIZE takes %s, not '%s'", size_range, text);
        return false;
    }
    return true;
}

bool config_parse(Config *config, int argc, char **argv, int *exit_status)
{
    *config = (Config){.workers = uv_available_parallelism(), .job_timeout_ms = DEFAULT_TIMEOUT_MS};
    *exit_status = EXIT_USAGE;
    int index = 0;
    for (int flag; (flag = getopt_long(argc, argv, ":h", flags, &index)) != -1;) {
        if (flag == 'h' || flag == 'V') {
            fputs(flag == 'h' ? usage : "spvcached " SPVCACHE_VERSION "\n", stdout);
            *exit_status = EXIT_SUCCESS;
            return false;
        }
        if (flag == '?' || flag == ':') {
            log_message("%s %s; see --help", flag == '?' ? "unknown option" : "no value for",
                        argv[optind - 1]);
            return false;
        }
        const char *wanted = apply_flag(config, flag, optarg);
        if (wanted) {
            log_message("--%s takes %s, not '%s'", flags[index].name, wanted, optarg);
            return false;
        }
    }
    if (optind < argc) {
        log_message("unexpected argument '%s'; see --help", argv[optind]);
        return false;
    }
    return find_max_size(config) && find_places(config);
}
