/* The list of users. */
#include "daemon/user.h"

#include <stdlib.h>

User *user_find(User **list, uint32_t uid)
{
    while (*list && (*list)->uid != uid) {
        list = &(*list)->next;
    }
    if (!*list && (*list = calloc(1, sizeof **list))) {
        (*list)->uid = uid;
    }
    return *list;
}

void user_free_all(User *list)
{
    while (list) {
        User *next = list->next;
        free(list);
        list = next;
    }
}
