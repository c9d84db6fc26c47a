/* The list of users, and that of the applications of each. */
#include "daemon/user.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

User *user_find(User **list, uint32_t uid)
{
    User *user = *list;
    while (user && user->uid != uid) {
        user = user->next;
    }
    if (!user && (user = malloc(sizeof *user))) {
        *user = (User){.next = *list, .uid = uid, .since = (uint64_t)time(NULL)};
        *list = user;
    }
    return user;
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
    } else if (user->application_count < COUNTS_MAX_APPLICATIONS &&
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
