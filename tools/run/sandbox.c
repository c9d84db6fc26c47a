#include "tools/run/sandbox.h"

#include "clients/lib/tally.h"
#include "tools/common/own_files.h"
#include "tools/common/text.h"
#include "tools/common/variables.h"
#include "tools/flatpak/flatpak.h"
#include "tools/run/container.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void show_files(WordList *options)
{
    static const char *const variables[][2] = {{TALLY_VARIABLE, "rw"},
                                               {"SPVCACHE_SPOOL", "rw"},
                                               {"SPVCACHE_DUMP", "rw"},
                                               {"SPVCACHE_ONLY", "ro"}};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *path = variables_get(variables[i][0], NULL);
        if (path && !container_reserves(path))
            flatpak_show(options, path, variables[i][1]);
    }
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

static void add_options(WordList *options, const char *application)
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
    container_forget_search_paths();
    free(folder);
}

char *const *sandbox_command(char *const *command)
{
    FlatpakCommand flatpak = flatpak_parse(command);
    if (!flatpak.application)
        return command;
    WordList words = {0};
    for (size_t i = 0; command[i]; i++) {
        if (i == flatpak.options)
            add_options(&words, flatpak.application);
        word_list_add(&words, "%s", command[i]);
    }
    return words.words;
}
