/* The layer's variables, set so that they hold in another folder and in a container. */
#include "tools/run/environment.h"

#include "clients/lib/client.h"
#include "clients/lib/launch_files.h"
#include "tools/common/daemon.h"
#include "tools/common/output.h"
#include "tools/common/text.h"
#include "tools/common/variables.h"
#include "tools/run/container.h"
#include "tools/run/manifest.h"
#include "tools/run/watcher.h"
#include "tools/spools/collect.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CONNECT_MS = 200 };

bool environment_disables_layer(void)
{
    return getenv("SPVCACHE_DISABLE") != NULL; /* even if empty, as for the loader */
}

static bool is_listening(const char *socket)
{
    Attempt attempt = attempt_begin(CONNECT_MS);
    Connection *connection = connection_open(socket, &attempt);
    bool listening = connection != NULL;
    connection_close(connection);
    return listening;
}

/* A container has another XDG_RUNTIME_DIR, so the layer must not work the place out for itself. */
static const char *pin_socket(const Settings *settings)
{
    if (settings->values[SETTING_CACHE_DIR].origin == SETTING_FROM_VARIABLE)
        setenv("SPVCACHE_DIR", settings->cache_dir, 1); /* with no ~ left in it */
    variables_anchor("SPVCACHE_DIR");
    SpvcacheClient *client = daemon_open_client(CONNECT_MS);
    bool uses_system = client->may_use_system_daemon && !is_listening(client->socket_path) &&
                       is_listening(SETTINGS_SYSTEM_SOCKET);
    setenv("SPVCACHE_SOCKET", uses_system ? SETTINGS_SYSTEM_SOCKET : client->socket_path, 1);
    spvcache_close(client);
    return variables_anchor("SPVCACHE_SOCKET");
}

/* Nor may it see the configuration file there, and it does not know which game it is in. */
static void pin_timeout(const Settings *settings)
{
    const Setting *timeout = &settings->values[SETTING_TIMEOUT];
    if (timeout->origin == SETTING_FROM_FILE)
        setenv(setting_keys[SETTING_TIMEOUT].variable,
               timeout->number == SETTING_AUTO ? "auto" : units_format_count(timeout->number).text,
               1);
}

static void provide_daemon(const Settings *settings, ActiveLaunch *active)
{
    const char *socket = pin_socket(settings);
    /* The system's daemon is its service manager's to start. */
    bool is_ours = !socket || strcmp(socket, SETTINGS_SYSTEM_SOCKET) != 0;
    Attempt failure;
    if (!watcher_start(active, getpid(), is_ours, &failure))
        text_complain("warning: %s; shaders stay as they are until it answers", failure.reason);
    if (socket)
        container_share_parent(socket);
}

static void share_diagnostics(void)
{
    const char *dump = variables_anchor("SPVCACHE_DUMP");
    if (dump) {
        output_make_folder(dump); /* only what exists can be mounted */
        container_share(dump);
    }
    const char *only = variables_anchor("SPVCACHE_ONLY");
    if (only)
        container_share_parent(only);
    const char *log = variables_get("SPVCACHE_LOG", "stderr");
    if (strcmp(log, "stderr") != 0 && strcmp(log, "1") != 0 && strcmp(log, "0") != 0)
        container_share_parent(variables_anchor("SPVCACHE_LOG"));
}

void environment_prepare(const Settings *settings, ActiveLaunch *active)
{
    variables_anchor(SETTINGS_FILE_VARIABLE);
    setenv(SETTINGS_APPLIED_VARIABLE, "1", 1);
    /* Those of an outer launch are another game's. */
    unsetenv(SPOOL_VARIABLE);
    unsetenv(LAUNCH_GAMES_VARIABLE);
    active->has_spool = active->folder && settings->values[SETTING_RECORD].number == SETTING_YES &&
                        spools_create(active);
    provide_daemon(settings, active);
    pin_timeout(settings);
    manifest_enable_layer();
    container_save_search_paths();
    share_diagnostics();
}
