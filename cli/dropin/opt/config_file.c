#include "cli/dropin/opt/config_file.h"

#include "base/text_file.h"
#include "cli/dropin/flags.h"
#include "tools/common/alloc.h"
#include "tools/common/input.h"
#include "tools/common/text.h"

#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n\v\f"

typedef struct WordList {
    char **items;
    size_t count;
} WordList;

static void append(WordList *list, char *word)
{
    list->items = alloc_room(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = word;
}

static bool append_words(WordList *list, const char *flag, const char *text)
{
    for (text += strspn(text, SPACES); *text != '\0'; text += strspn(text, SPACES)) {
        bool is_comment = *text == '#';
        size_t length = strcspn(text, is_comment ? "\r\n" : SPACES);
        if (!is_comment) {
            append(list, alloc_text(text, length));
            if (flag_value(list->items[list->count - 1], "-Oconfig"))
                return text_complain("%s: the file may not hold another -Oconfig", flag);
        }
        text += length;
    }
    return true;
}

static bool append_file(WordList *list, const char *flag, const char *path)
{
    if (*path == '\0')
        return text_complain("%s: needs =FILE", flag);
    Input file;
    char *error = input_read(path, &file);
    const char *fault = error;
    char *text = error ? NULL : text_file_decode(file.bytes, file.size, &fault);
    bool good = text ? append_words(list, flag, text) : text_complain("%s: %s", flag, fault);
    free(text);
    free(error);
    free(file.bytes);
    return good;
}

bool config_files_expand(char **arguments, char ***words)
{
    WordList list = {0};
    bool good = true;
    for (char **cursor = arguments; *cursor && good; cursor++) {
        bool is_output = cursor > arguments && flag_is(cursor[-1], "-o");
        const char *path = is_output ? NULL : flag_value(*cursor, "-Oconfig");
        if (path)
            good = append_file(&list, *cursor, path);
        else
            append(&list, alloc_format("%s", *cursor));
    }
    append(&list, NULL);
    *words = list.items;
    return good;
}
