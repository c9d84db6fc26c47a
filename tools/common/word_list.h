/* A growing list of strings that ends with NULL, such as a command or an environment. */
#ifndef SPVCACHE_TOOLS_COMMON_WORD_LIST_H
#define SPVCACHE_TOOLS_COMMON_WORD_LIST_H

#include <stddef.h>

/* All zero is empty. */
typedef struct WordList {
    char **words;
    size_t count;
} WordList;

__attribute__((format(printf, 2, 3))) void word_list_add(WordList *list, const char *format, ...);

/* The items of a list with colons, without the empty ones. Takes NULL. */
WordList word_list_split(const char *text);

/* The caller frees it. */
char *word_list_join(const WordList *list);

/* For a list of NAME=VALUE: the first value of that name, or NULL. */
const char *word_list_get(const WordList *list, const char *name);

void word_list_free(WordList *list);

#endif
