/*
 * A game's name is read from /proc, and it is told only of files that its sandbox sees already. Its
 * launch is then like one that a `spvcache run` inside the launcher would have made.
 */
#include "tools/run/games.h"

#include "base/child.h"
#include "clients/lib/launch_files.h"
#include "protocol/location.h"
#include "settings/settings.h"
#include "tools/common/alloc.h"
#include "tools/common/input.h"
#include "tools/common/text.h"
#include "tools/common/word_list.h"
#include "tools/launches/history.h"
#include "tools/launches/processes.h"
#include "tools/run/orphan.h"
#include "tools/run/watcher.h"
#include "tools/spools/collect.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* `name` is "cmdline" or "environ". Empty if it cannot be read. */
static WordList read_words(pid_t pid, const char *name)
{
    char *path = alloc_format("/proc/%d/%s", (int)pid, name);
    Input input = {0};
    char *error = input_read(path, &input);
    const char *bytes = input.bytes;
    WordList words = {0};
    for (size_t at = 0, length = 0; !error && at < input.size; at += length + 1) {
        length = strnlen(bytes + at, input.size - at);
        word_list_add(&words, "%.*s", (int)length, bytes + at);
    }
    free(input.bytes);
    free(error);
    free(path);
    return words;
}

static bool identify(pid_t pid, const char *application, Game *game)
{
    WordList variables = read_words(pid, "environ");
    WordList command = read_words(pid, "cmdline");
    bool is_game = variables.count > 0 && command.count > 0 &&
                   game_identify_in_flatpak(application, variables.words, command.words, game);
    word_list_free(&command);
    word_list_free(&variables);
    return is_game;
}

/* Returns the new launch's id, or 0. */
static uint64_t begin_launch(const Game *game, pid_t pid, bool records)
{
    ActiveLaunch active = active_launch_begin_inside(game);
    if (!active.folder || !processes_add(active.launch.id, pid)) {
        active_launch_end(&active);
        return 0;
    }
    active.has_spool = records && spools_create(&active);
    watcher_start(&active, pid, false, &(Attempt){0});
    return active.launch.id;
}

/* A process asks for each of its instances, and may be the child of another of the same game. */
static bool find_files(pid_t pid, const ActiveLaunch *launcher, const char *application,
                       LaunchFiles *files)
{
    Game game;
    uint64_t id = processes_launch_of(pid);
    if (id == 0 || !identify(pid, application, &game))
        return false;
    Settings settings;
    settings_load(&settings, &(SettingsRequest){.game = game.name, .steam_id = game.steam_id});
    files->is_disabled = settings.values[SETTING_DISABLE].number == SETTING_YES;
    if (files->is_disabled)
        return true;
    bool records = launcher->has_spool && settings.values[SETTING_RECORD].number == SETTING_YES;
    if (!history_launch_is_of(id, &game))
        id = begin_launch(&game, pid, records);
    memcpy(files->tally, shared_files_path(id, "").text, PATH_MAX);
    if (records)
        memcpy(files->spool, shared_files_path(id, SHARED_SPOOL_SUFFIX).text, PATH_MAX);
    return id != 0;
}

/* In a child, since beginning a launch changes the process. */
static void answer(int connection, const ActiveLaunch *launcher, const char *application)
{
    struct ucred peer;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0)
        return;
    pid_t child = child_fork(&(ChildOptions){.channel = connection});
    if (child == 0) {
        LaunchFiles files = {0};
        processes_join(launcher->launch.id);
        if (find_files(peer.pid, launcher, application, &files))
            send(CHILD_CHANNEL_FD, &files, sizeof files, MSG_NOSIGNAL);
        _exit(EXIT_SUCCESS);
    }
    child_wait(child);
}

static _Noreturn void serve(const ActiveLaunch *launcher, pid_t program, const char *application)
{
    ProcessWatch watch = processes_watch(launcher->launch.id, program);
    while (processes_update(&watch)) {
        struct pollfd watched[] = {{CHILD_CHANNEL_FD, POLLIN, 0}, {watch.fd, POLLIN, 0}};
        poll(watched, 2, PROCESSES_TICK_MS);
        int connection = watched[0].revents ? accept(CHILD_CHANNEL_FD, NULL, NULL) : -1;
        if (connection >= 0) {
            answer(connection, launcher, application);
            close(connection);
        }
    }
    _exit(EXIT_SUCCESS);
}

char *games_serve(const ActiveLaunch *launcher, const char *application)
{
    SharedText path = shared_files_path(launcher->launch.id, SHARED_GAMES_SUFFIX);
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool listens = fd >= 0 && protocol_bind(fd, path.text) == 0 && listen(fd, SOMAXCONN) == 0;
    pid_t program = getpid();
    if (!listens)
        text_complain("warning: this application's games will count as one: cannot make %s: %s",
                      path.text, strerror(errno));
    else if (orphan_fork("spvcache-games", launcher, fd))
        serve(launcher, program, application);
    if (fd >= 0)
        close(fd);
    return listens ? alloc_format("%s", path.text) : NULL;
}
