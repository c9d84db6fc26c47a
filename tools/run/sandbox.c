#include "tools/run/sandbox.h"

#include "clients/lib/launch_files.h"
#include "tools/common/own_files.h"
#include "tools/common/text.h"
#include "tools/common/variables.h"
#include "tools/flatpak/flatpak.h"
#include "tools/launches/shared_files.h"
#include "tools/run/container.h"
#include "tools/run/games.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void show_files(WordList *options)
{
    static const char *const variables[][2] = {{"SPVCACHE_DUMP", "rw"}, {"SPVCACHE_ONLY", "ro"}};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *path = variables_get(variables[i][0], NULL);
        if (path && !container_reserves(path))
            flatpak_show(options, path, variables[i][1]);
    }
}

static void show_launch(WordList *options, const ActiveLaunch *active, const char *application)
{
    SharedText folder = shared_files_sandbox_folder(active->launch.id);
    if (*folder.text == '\0')
        return;
    flatpak_show(options, folder.text, "rw");
    /* A name that the user gave is meant for all. */
    char *games = variables_get("SPVCACHE_APP", NULL) ? NULL : games_serve(active, application);
    if (games)
        word_list_add(options, "--env=" LAUNCH_GAMES_VARIABLE "=%s", games);
    free(games);
}

static void enable_layer(WordList *options, const char *application)
{
    WordList layers = word_list_split(getenv("VK_INSTANCE_LAYERS"));
    if (layers.count == 0 || strcmp(layers.words[layers.count - 1], LAYER_NAME) != 0)
        word_list_add(&layers, LAYER_NAME);
    char *list = word_list_join(&layers);
    unsetenv("VK_INSTANCE_LAYERS");
    unsetenv("SPVCACHE");
    /* Steam's own precompiling would fill the recording, so there each game turns the layer on. */
    if (strncmp(application, FLATPAK_STEAM, strlen(FLATPAK_STEAM)) != 0)
        word_list_add(options, "--env=VK_INSTANCE_LAYERS=%s", list);
    free(list);
    word_list_free(&layers);
}

static void add_options(WordList *options, const ActiveLaunch *active, const char *application)
{
    const char *socket = variables_get("SPVCACHE_SOCKET", NULL);
    char *folder = socket ? flatpak_show_layer(options, socket) : NULL;
    if (!folder) {
        text_complain("warning: cannot copy the layer for Flatpak: %s", strerror(errno));
        return;
    }
    word_list_add(options, "--env=SPVCACHE_SOCKET=%s", socket);
    word_list_add(options, "--env=VK_ADD_LAYER_PATH=%s", folder);
    enable_layer(options, application);
    show_files(options);
    show_launch(options, active, application);
    container_forget_search_paths();
    free(folder);
}

char *const *sandbox_command(char *const *command, const ActiveLaunch *active)
{
    FlatpakCommand flatpak = flatpak_parse(command);
    if (!flatpak.application)
        return command;
    WordList words = {0};
    for (size_t i = 0; command[i]; i++) {
        if (i == flatpak.options)
            add_options(&words, active, flatpak.application);
        word_list_add(&words, "%s", command[i]);
    }
    return words.words;
}
