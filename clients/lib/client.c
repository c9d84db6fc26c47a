/* Opening and closing a client, and lending its connections to one call at a time. */
#include "clients/lib/client.h"

#include "clients/lib/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TIMEOUT_MS = 2000 };

const char *spvcache_version(void)
{
    return SPVCACHE_VERSION;
}

uint32_t client_timeout(const Settings *settings, uint32_t otherwise)
{
    uint64_t chosen = settings->values[SETTING_TIMEOUT].number;
    return chosen == SETTING_AUTO ? otherwise : chosen > UINT32_MAX ? UINT32_MAX : (uint32_t)chosen;
}

SpvcacheClient *client_open(const SpvcacheConfig *config, const Settings *settings)
{
    SpvcacheClient *client = calloc(1, sizeof *client);
    if (!client)
        return NULL;
    client->timeout_ms =
        config->timeout_ms ? config->timeout_ms : client_timeout(settings, DEFAULT_TIMEOUT_MS);
    if (config->application)
        snprintf(client->application, sizeof client->application, "%s", config->application);
    const char *path = config->socket_path ? config->socket_path : settings->socket_path;
    if (strlen(path) < sizeof client->socket_path)
        snprintf(client->socket_path, sizeof client->socket_path, "%s", path);
    client->may_use_system_daemon = !config->socket_path && settings_allow_system_daemon(settings);
    return client;
}

static SpvcacheClient *create(const SpvcacheConfig *config)
{
    /* Settings are too large for the stack of a game's thread. */
    Settings *settings = calloc(1, sizeof *settings);
    if (!settings)
        return NULL;
    if (!config->timeout_ms || !config->socket_path)
        settings_load(settings, NULL);
    SpvcacheClient *client = client_open(config, settings);
    free(settings);
    return client;
}

SpvcacheClient *spvcache_open(const SpvcacheConfig *config)
{
    HostState host = host_save();
    SpvcacheClient *client = create(config ? config : &(SpvcacheConfig){0});
    host_restore(host);
    return client;
}

void spvcache_close(SpvcacheClient *client)
{
    if (!client)
        return;
    HostState host = host_save();
    for (size_t i = 0; i < CLIENT_MAX_IDLE; i++)
        connection_close(atomic_load(&client->idle[i]));
    connection_close(atomic_load(&client->probe));
    free(client);
    host_restore(host);
}

static Connection *take_idle(SpvcacheClient *client)
{
    for (size_t i = 0; i < CLIENT_MAX_IDLE; i++) {
        Connection *connection =
            atomic_load(&client->idle[i]) ? atomic_exchange(&client->idle[i], NULL) : NULL;
        if (connection_if_ours(connection))
            return connection;
    }
    return NULL;
}

static void keep_idle(SpvcacheClient *client, Connection *connection)
{
    for (size_t i = 0; i < CLIENT_MAX_IDLE; i++) {
        Connection *none = NULL;
        if (atomic_compare_exchange_strong(&client->idle[i], &none, connection))
            return;
    }
    connection_close(connection);
}

Connection *client_dial(const SpvcacheClient *client, Attempt *attempt)
{
    Connection *connection = NULL;
    if (client->socket_path[0] != '\0')
        connection = connection_open(client->socket_path, attempt);
    else
        attempt_fail(attempt, SPVCACHE_UNAVAILABLE, 0,
                     "the socket has no place: set SPVCACHE_SOCKET, XDG_RUNTIME_DIR or HOME "
                     "to a path under %d bytes",
                     PATH_MAX);
    if (connection || attempt->status != SPVCACHE_UNAVAILABLE || !client->may_use_system_daemon)
        return connection;

    /* If there is no system daemon either, the reason should name the user's own socket. */
    Attempt second = *attempt;
    return connection_open(SETTINGS_SYSTEM_SOCKET, &second);
}

bool client_converse(SpvcacheClient *client, Conversation *talk, void *context, Attempt *attempt)
{
    if (!client)
        return attempt_fail(attempt, SPVCACHE_UNAVAILABLE, 0, "there is no client");

    /* An idle connection may lead to a daemon that has since been replaced. */
    Connection *connection = take_idle(client);
    for (int tries = 0; tries < 2; tries++) {
        if (!connection && !(connection = client_dial(client, attempt)))
            return false;
        if (talk(context, connection, attempt)) {
            keep_idle(client, connection);
            return true;
        }
        connection_close(connection);
        connection = NULL;
        if (attempt->status != SPVCACHE_UNAVAILABLE)
            break;
    }
    return false;
}
