#include "tools/common/word_list.h"

#include "tools/common/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void word_list_add(WordList *list, const char *format, ...)
{
    if (!list->words)
        list->words = alloc_room(NULL, 0, sizeof *list->words);
    list->words = alloc_room(list->words, list->count + 1, sizeof *list->words);
    va_list arguments;
    va_start(arguments, format);
    list->words[list->count++] = alloc_vformat(format, arguments);
    va_end(arguments);
    list->words[list->count] = NULL;
}

WordList word_list_split(const char *text)
{
    WordList list = {0};
    for (size_t length = 0; text && *text != '\0'; text += length + (text[length] == ':')) {
        length = strcspn(text, ":");
        if (length > 0)
            word_list_add(&list, "%.*s", (int)length, text);
    }
    return list;
}

char *word_list_join(const WordList *list)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = alloc_checked(open_memstream(&text, &size));
    for (size_t i = 0; i < list->count; i++)
        fprintf(stream, "%s%s", i > 0 ? ":" : "", list->words[i]);
    fclose(stream);
    return alloc_checked(text);
}

const char *word_list_get(const WordList *list, const char *name)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < list->count; i++)
        if (strncmp(list->words[i], name, length) == 0 && list->words[i][length] == '=')
            return list->words[i] + length + 1;
    return NULL;
}

void word_list_free(WordList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->words[i]);
    free(list->words);
    *list = (WordList){0};
}
