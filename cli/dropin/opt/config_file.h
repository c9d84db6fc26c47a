/* -Oconfig=FILE, which stands for the words in that file. */
#ifndef SPVCACHE_CLI_DROPIN_OPT_CONFIG_FILE_H
#define SPVCACHE_CLI_DROPIN_OPT_CONFIG_FILE_H

#include <stdbool.h>

/*
 * Both lists end in NULL. The caller frees the new one and each of its words, also after a failure.
 * Complains and returns false.
 */
bool config_files_expand(char **arguments, char ***words);

#endif
