/* The library inside a program that has threads, forks and closes descriptors. */
#include "tests/lib/served.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

static void *get_repeatedly(void *all_right)
{
    *(bool *)all_right = true;
    for (int i = 0; i < ROUNDS; i++)
        *(bool *)all_right &= gets_optimized(client);
    return NULL;
}

START_TEST(threads_share_a_client)
{
    pthread_t threads[THREADS];
    bool right[THREADS];
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, get_repeatedly, &right[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert(right[i]);
    }
}

START_TEST(parent_and_child_use_a_client_at_once)
{
    ck_assert(gets_optimized(client));
    bool right = false;
    pid_t child = fork();
    get_repeatedly(&right);
    if (child == 0)
        _exit(!right);
    ck_assert(right);
    ck_assert_int_eq(test_wait(child), 0);
}

/* The number that the next descriptor gets. */
static int next_descriptor(void)
{
    int number = open("/dev/null", O_RDONLY);
    close(number);
    return number;
}

/* Puts a socket of its own in the library's place, which must get no byte and stay open. */
static bool survives_losing(int number)
{
    int pair[2];
    char byte = 0;
    return socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0 && dup2(pair[0], number) == number &&
           gets_optimized(client) && recv(pair[1], &byte, 1, MSG_DONTWAIT) < 0 &&
           write(number, "x", 1) == 1;
}

START_TEST(a_file_that_took_the_sockets_number_is_left_alone)
{
    int number = next_descriptor();
    ck_assert(gets_optimized(client));
    pid_t child = fork();
    if (child == 0)
        _exit(!survives_losing(number));
    ck_assert_int_eq(test_wait(child), 0);
    ck_assert(survives_losing(number));
}

static void *get_while_cancelled(void *right)
{
    pthread_cancel(pthread_self());
    errno = EDOM;
    *(bool *)right = gets_optimized(client) && errno == EDOM;
    SpvcacheClient *absent = spvcache_open(NULL);
    *(bool *)right &= !gets_optimized(absent);
    spvcache_close(absent);
    *(bool *)right &= errno == EDOM;
    int state = PTHREAD_CANCEL_DISABLE;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    *(bool *)right &= state == PTHREAD_CANCEL_ENABLE;
    return NULL;
}

START_TEST(errno_and_a_pending_cancellation_are_left_to_the_caller)
{
    pthread_t thread;
    bool right = false;
    void *ending = NULL;
    ck_assert_int_eq(pthread_create(&thread, NULL, get_while_cancelled, &right), 0);
    pthread_join(thread, &ending);
    ck_assert(right && ending == NULL);
}

void add_host_tests(TCase *tests)
{
    tcase_add_test(tests, threads_share_a_client);
    tcase_add_test(tests, parent_and_child_use_a_client_at_once);
    tcase_add_test(tests, a_file_that_took_the_sockets_number_is_left_alone);
    tcase_add_test(tests, errno_and_a_pending_cancellation_are_left_to_the_caller);
}
