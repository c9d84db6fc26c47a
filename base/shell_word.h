#ifndef SPVCACHE_BASE_SHELL_WORD_H
#define SPVCACHE_BASE_SHELL_WORD_H

#include <stdio.h>

/* Writes the word so that a shell reads it as one, with quotes if it needs them. */
void shell_word_write(FILE *stream, const char *word);

#endif
