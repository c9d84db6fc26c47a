/*
 * Flatpak. An application has its own /usr and its own driver, and sees of the host only what
 * `flatpak run` is told to show it.
 */
#ifndef SPVCACHE_TOOLS_FLATPAK_FLATPAK_H
#define SPVCACHE_TOOLS_FLATPAK_FLATPAK_H

#include "tools/common/word_list.h"

#include <stdbool.h>

#define FLATPAK_STEAM "com.valvesoftware.Steam"

/* Under the home folder: one folder for each application. */
#define FLATPAK_DATA "/.var/app/"

/* An application's id, perhaps with "/ARCH/BRANCH". It cannot be taken for an option. */
bool flatpak_is_application(const char *word);

typedef struct FlatpakCommand {
    const char *application; /* NULL if the command has no `flatpak run` */
    size_t options;          /* the index of the word after "run" */
} FlatpakCommand;

FlatpakCommand flatpak_parse(char *const *command);

/* Adds the option of `flatpak run` that shows a file or folder. `mode` is "ro" or "rw". */
void flatpak_show(WordList *options, const char *path, const char *mode);

/*
 * Brings the copy of the layer up to date, and adds the options that show it and the daemon's
 * socket. Returns the folder with its manifests, for the caller to free; or NULL, with errno.
 */
char *flatpak_show_layer(WordList *options, const char *socket);

/* The system's installation and the user's. */
WordList flatpak_installations(void);

#endif
