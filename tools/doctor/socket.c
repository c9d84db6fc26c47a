/* Whether a daemon answers, and if none is there, whether one could listen. */
#include "clients/lib/client.h"
#include "clients/lib/control.h"
#include "tools/common/daemon.h"
#include "tools/common/path.h"
#include "tools/doctor/checks.h"
#include "tools/launches/processes.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define ELSEWHERE "set SPVCACHE_SOCKET to a short path in a folder of your own"

const char *doctor_restart_command(const DaemonFacts *daemon)
{
    return daemon->is_system ? "sudo systemctl restart spvcached" : "spvcache stop";
}

/* 0 unless the listener is spvcached itself. Under socket activation it is systemd. */
static pid_t daemon_pid(const Connection *connection)
{
    struct ucred peer = {0};
    getsockopt(connection->fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return strcmp(processes_name(peer.pid).text, "spvcached") == 0 ? peer.pid : 0;
}

static void check_answer(Findings *findings, DaemonFacts *facts, SpvcacheClient *client, pid_t pid)
{
    Attempt attempt = daemon_attempt(DAEMON_BRIEF_MS);
    ControlReply reply;
    facts->answered = control_fetch_stats(client, PROTOCOL_STATS, &reply, &attempt);
    if (facts->answered) {
        facts->statistics = (ProtocolBytes){findings_keep(findings, reply.body), reply.size};
        findings_add(findings, FINDING_OK, "%s daemon answers at %s",
                     facts->is_system ? "the system's" : "a", facts->socket);
        return;
    }
    findings_add(findings, FINDING_PROBLEM, "something listens at %s, but is of no use: %s",
                 facts->socket, attempt.reason);
    if (facts->is_system)
        findings_fix(findings, "run: %s", doctor_restart_command(facts));
    else if (pid > 0)
        findings_fix(findings, "run: kill -KILL %d", (int)pid);
    else
        findings_fix(findings,
                     "end the program that listens there (under systemd: systemctl --user "
                     "restart spvcached), or " ELSEWHERE);
}

/* A daemon takes SOCKET.lock, makes the missing folders, and replaces a socket that is left. */
static void check_free_path(Findings *findings, const char *path)
{
    const char *lock = findings_format(findings, "%s.lock", path);
    const char *folder = findings_nearest(findings, findings_keep(findings, path_parent(path)));
    struct stat file;
    if (lstat(path, &file) == 0 && !S_ISSOCK(file.st_mode)) {
        findings_add(findings, FINDING_PROBLEM, "%s is not a socket, so no daemon can start", path);
        findings_fix(findings, "move it away, or " ELSEWHERE);
    } else if (!path_is_folder(folder) || access(folder, W_OK | X_OK) != 0) {
        findings_add(findings, FINDING_PROBLEM, "no socket can be made in %s: %s", folder,
                     strerror(path_is_folder(folder) ? errno : ENOTDIR));
        findings_fix(findings, "make that a folder that you can write to, or " ELSEWHERE);
    } else if (access(lock, R_OK | W_OK) != 0 && errno != ENOENT) {
        findings_add(findings, FINDING_PROBLEM, "a daemon could not open %s: %s", lock,
                     strerror(errno));
        findings_fix(findings, "run: rm -f %s", findings_quote(findings, lock));
    } else {
        findings_add(findings, FINDING_OK,
                     "no daemon is running; one starts at %s when it is needed", path);
    }
}

/* Connects as any client does, and notes where. */
static Connection *connect_as_client(Findings *findings, DaemonFacts *facts,
                                     const SpvcacheClient *client, Attempt *attempt)
{
    const char *path = client->socket_path;
    Connection *connection = client_dial(client, attempt);
    struct sockaddr_un peer = {0};
    if (connection)
        getpeername(connection->fd, (struct sockaddr *)&peer, &(socklen_t){sizeof peer - 1});
    facts->is_system = strcmp(peer.sun_path, SETTINGS_SYSTEM_SOCKET) == 0 ||
                       strcmp(path, SETTINGS_SYSTEM_SOCKET) == 0;
    if (facts->is_system)
        facts->socket = SETTINGS_SYSTEM_SOCKET;
    else if (*path != '\0')
        facts->socket = *path == '/' ? findings_format(findings, "%s", path)
                                     : findings_keep(findings, path_canonical(path));
    return connection;
}

DaemonFacts doctor_check_socket(Findings *findings)
{
    findings->check = "socket";
    DaemonFacts facts = {0};
    SpvcacheClient *client = daemon_open_client(DAEMON_BRIEF_MS);
    Attempt attempt = daemon_attempt(DAEMON_BRIEF_MS);
    Connection *connection = connect_as_client(findings, &facts, client, &attempt);
    if (connection) {
        check_answer(findings, &facts, client, daemon_pid(connection));
    } else if (facts.is_system) {
        findings_add(findings, FINDING_PROBLEM, "%s", attempt.reason);
        findings_fix(findings, "run: sudo systemctl enable --now spvcached.socket");
    } else if (facts.socket && attempt.status == SPVCACHE_UNAVAILABLE) {
        check_free_path(findings, facts.socket);
    } else {
        findings_add(findings, FINDING_PROBLEM, "%s", attempt.reason);
        findings_fix(findings, ELSEWHERE);
    }
    connection_close(connection);
    spvcache_close(client);
    return facts;
}
