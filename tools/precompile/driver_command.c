#include "tools/precompile/driver_command.h"

#include "clients/lib/client.h"
#include "recording/environment.h"
#include "tools/common/alloc.h"
#include "tools/common/daemon.h"
#include "tools/common/executable.h"
#include "tools/common/own_files.h"
#include "tools/common/path.h"
#include "tools/common/variables.h"
#include "tools/flatpak/flatpak.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SYSTEM_LAYERS "/usr/local/share/" EXPLICIT_FOLDER ":/usr/share/" EXPLICIT_FOLDER

/* Compilers free much and allocate it again. With these, a replay on RADV takes 7% less time. */
#define MALLOC_TUNABLES                                                                            \
    "glibc.malloc.tcache_count=1000:glibc.malloc.trim_threshold=0x4000000:"                        \
    "glibc.malloc.mmap_threshold=0x1000000:glibc.malloc.top_pad=0x400000"

/* What a child takes from the caller, whatever the game had. */
static const char *const for_debugging[] = {"SPVCACHE_LOG=*", "SPVCACHE_DUMP=*", "*SAN_OPTIONS=*",
                                            "VK_LOADER_DEBUG=*", NULL};
static const char *const for_other_layers[] = {"VK_LAYER_*", "VK_KHRONOS_VALIDATION_*", NULL};
static const char *const for_flatpak[] = {
    "HOME=*", "PATH=*", "XDG_RUNTIME_DIR=*", "XDG_DATA_HOME=*", "DBUS_*", "FLATPAK_*", NULL};

static void add_callers(WordList *environment, const char *const *patterns)
{
    for (; *patterns; patterns++)
        for (char **entry = environ; *entry; entry++)
            if (fnmatch(*patterns, *entry, 0) == 0 &&
                strncmp(*entry, "VK_LAYER_PATH=", strlen("VK_LAYER_PATH=")) != 0)
                word_list_add(environment, "%s", *entry);
}

/* The game's home folder may lead to another socket than the caller's. */
static char *find_socket(void)
{
    SpvcacheClient *client = daemon_open_client(DAEMON_BRIEF_MS);
    char *socket = path_canonical(client->socket_path);
    spvcache_close(client);
    return socket;
}

/* `layers` and `folders` are lists with colons. Overlays and recorders are implicit layers. */
static WordList child_variables(const DriverSetup *setup, const char *socket, const char *layers,
                                const char *folders)
{
    WordList variables = {0};
    for (size_t i = 0; i < setup->variables.count; i++)
        word_list_add(&variables, "%s", setup->variables.words[i]);
    word_list_add(&variables, "SPVCACHE_SOCKET=%s", socket);
    word_list_add(&variables, "VK_LOADER_LAYERS_DISABLE=~implicit~");
    word_list_add(&variables, "VK_INSTANCE_LAYERS=%s", layers);
    word_list_add(&variables, "VK_LAYER_PATH=%s", folders);
    word_list_add(&variables, "GLIBC_TUNABLES=" MALLOC_TUNABLES);
    add_callers(&variables, for_debugging);
    return variables;
}

/* Those that the caller asks for by name, such as the validation layer, and then ours. */
static WordList choose_layers(const DriverSetup *setup)
{
    WordList asked =
        word_list_split(setup->keeps_callers_layers ? getenv("VK_INSTANCE_LAYERS") : "");
    WordList layers = {0};
    for (size_t i = 0; i < asked.count; i++)
        if (strcmp(asked.words[i], LAYER_NAME) != 0 && !strcasestr(asked.words[i], "fossilize"))
            word_list_add(&layers, "%s", asked.words[i]);
    word_list_add(&layers, LAYER_NAME);
    word_list_free(&asked);
    return layers;
}

static char **host_environment(const DriverSetup *setup, const char *socket)
{
    WordList layers = choose_layers(setup);
    OwnFolders own = own_files_find();
    WordList folders = {0};
    if (layers.count > 1 || !own.data)
        word_list_add(&folders, "%s", variables_get("VK_LAYER_PATH", SYSTEM_LAYERS));
    if (own.data)
        word_list_add(&folders, "%s/" EXPLICIT_FOLDER, own.data);
    char *layer_list = word_list_join(&layers);
    char *folder_list = word_list_join(&folders);
    WordList variables = child_variables(setup, socket, layer_list, folder_list);
    if (layers.count > 1)
        add_callers(&variables, for_other_layers);
    free(folder_list);
    free(layer_list);
    word_list_free(&folders);
    own_files_free(&own);
    word_list_free(&layers);
    return variables.words;
}

/* NVIDIA's and AMD's own drivers name a program's cache after its file. Else NULL. */
static const char *file_name_for(const DriverSetup *setup)
{
    const char *image = word_list_get(&setup->facts, FACT_IMAGE);
    bool is_usable = image && image[strspn(image, ".")] != '\0' && !strchr(image, '/');
    return setup->family != DRIVER_MESA && is_usable ? image : NULL;
}

/* Returns the path of the copy, or NULL after setting the obstacle. */
static char *copy_replay(DriverCommand *command, const DriverSetup *setup, const char *replay,
                         const char *folder)
{
    const char *name = file_name_for(setup);
    char *below = alloc_format("%s/%u/%s", folder, setup->bits, name ? name : path_name(replay));
    char *copy = own_files_copy_path(below);
    free(below);
    int error = own_files_copy(replay, copy);
    if (error == 0)
        return copy;
    command->obstacle = alloc_format("cannot make %s: %s", copy, strerror(error));
    free(copy);
    return NULL;
}

/* Steam's container uses the host's driver, so its games are replayed here too. */
static void run_on_host(DriverCommand *command, const DriverSetup *setup, const char *replay,
                        const char *socket)
{
    const char *name = word_list_get(&setup->facts, FACT_NAME);
    bool is_renamed = file_name_for(setup) != NULL;
    command->program =
        is_renamed ? copy_replay(command, setup, replay, "host") : alloc_format("%s", replay);
    WordList arguments = {0};
    word_list_add(&arguments, "%s", is_renamed && name ? name : replay);
    command->arguments = arguments.words;
    command->environment = host_environment(setup, socket);
}

/* The game's variables take effect only inside, since the game could have chosen them. */
static void add_flatpak_options(DriverCommand *command, WordList *arguments,
                                const DriverSetup *setup, const char *replay, const char *socket)
{
    char *layer_folder = flatpak_show_layer(arguments, socket);
    if (!layer_folder) {
        command->obstacle = alloc_format("cannot copy the layer for Flatpak: %s", strerror(errno));
        return;
    }
    WordList variables = child_variables(setup, socket, LAYER_NAME, layer_folder);
    for (size_t i = 0; i < variables.count; i++)
        word_list_add(arguments, "--env=%s", variables.words[i]);
    char *copy = copy_replay(command, setup, replay, "flatpak");
    if (copy)
        word_list_add(arguments, "--command=%s", copy);
    free(copy);
    word_list_free(&variables);
    free(layer_folder);
}

static void run_in_flatpak(DriverCommand *command, const DriverSetup *setup, const char *replay,
                           const char *socket)
{
    static const char *const start[] = {"flatpak",           "run",
                                        "--die-with-parent", "--unshare=network",
                                        "--no-a11y-bus",     "--no-documents-portal"};
    const char *application = word_list_get(&setup->facts, FACT_FLATPAK);
    const char *problem = NULL;
    if (!(command->program = executable_find("flatpak", &problem))) {
        command->obstacle =
            alloc_format("it runs in %s, but flatpak cannot be run: %s", application, problem);
        return;
    }
    WordList arguments = {0};
    for (size_t i = 0; i < sizeof start / sizeof *start; i++)
        word_list_add(&arguments, "%s", start[i]);
    add_flatpak_options(command, &arguments, setup, replay, socket);
    word_list_add(&arguments, "%s", application);
    command->arguments = arguments.words;
    WordList environment = {0};
    word_list_add(&environment, "LC_ALL=C"); /* its errors are shown as ASCII */
    add_callers(&environment, for_flatpak);
    command->environment = environment.words;
}

DriverCommand driver_command_make(const DriverSetup *setup, const char *replay)
{
    DriverCommand command = {0};
    char *socket = find_socket();
    if (setup->obstacle)
        command.obstacle = alloc_format("%s", setup->obstacle);
    else if (!replay)
        command.obstacle = alloc_format("the %u-bit spvcache-replay is not installed", setup->bits);
    else if (word_list_get(&setup->facts, FACT_FLATPAK))
        run_in_flatpak(&command, setup, replay, socket);
    else
        run_on_host(&command, setup, replay, socket);
    free(socket);
    return command;
}

static void free_words(char **words)
{
    for (char **word = words; word && *word; word++)
        free(*word);
    free(words);
}

void driver_command_free(DriverCommand *command)
{
    free(command->obstacle);
    free(command->program);
    free_words(command->arguments);
    free_words(command->environment);
}
