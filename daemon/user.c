/* The list of users, and that of the applications of each. */
#include "daemon/user.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

User *user_find(User **list, uint32_t uid)
{
    while (*list && (*list)->uid != uid) {
        list = &(*list)->next;
    }
    if (!*list && (*list = calloc(1, sizeof **list))) {
        (*list)->uid = uid;
        (*list)->since = (uint64_t)time(NULL);
    }
    return *list;
}

void user_free_all(User *list)
{
    while (list) {
        User *next = list->next;
        for (Application *each; (each = list->applications);) {
            list->applications = each->next;
            free(each);
        }
        buffer_free(&list->saved.statistics);
        free(list);
        list = next;
    }
}

bool user_runs_the_daemon(const User *user)
{
    return user->uid == 0 || user->uid == geteuid();
}

Application *user_application(User *user, ProtocolBytes name)
{
    name.size = name.size ? strnlen(name.data, name.size) : 0;
    if (name.size == 0) {
        return &user->others;
    }
    Application **link = &user->applications;
    while (*link && !protocol_is_text(name, (*link)->name)) {
        link = &(*link)->next;
    }
    Application *found = *link;
    if (found) {
        *link = found->next;
    } else if (user->application_count < USER_MAX_APPLICATIONS &&
               (found = calloc(1, sizeof *found))) {
        memcpy(found->name, name.data, name.size);
        user->application_count++;
    } else {
        return &user->others;
    }
    found->next = user->applications;
    user->applications = found;
    return found;
}

Counts user_sum_of_counts(const User *user)
{
    Counts sum = user->others.counts;
    for (const Application *each = user->applications; each; each = each->next) {
        counts_add(&sum, &each->counts);
    }
    return sum;
}

/* The applications stay, since jobs and requests point at their counts. */
void user_zero(User *user)
{
    for (Application *each = user->applications; each; each = each->next) {
        each->counts = (Counts){0};
    }
    user->others.counts = (Counts){0};
    user->redone = 0;
    user->since = (uint64_t)time(NULL);
    buffer_free(&user->saved.statistics);
    user->saved.state = SAVED_READ;
}
