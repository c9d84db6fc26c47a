/* How the environment places the socket and the cache. */
#include "tests/protocol/cases.h"

#include "protocol/location.h"

#include <stdlib.h>

static void assert_places(const char *socket, const char *cache)
{
    char path[64];
    ck_assert(protocol_socket_path(path, sizeof path));
    ck_assert_str_eq(path, socket);
    ck_assert(protocol_cache_dir(path, sizeof path));
    ck_assert_str_eq(path, cache);
}

START_TEST(each_variable_overrides_those_before)
{
    clearenv();
    char path[64];
    ck_assert(!protocol_socket_path(path, sizeof path) && !protocol_cache_dir(path, sizeof path));
    setenv("HOME", "/h", 1);
    setenv("SPVCACHE_SOCKET", "", 1);
    setenv("XDG_CACHE_HOME", "relative", 1);
    assert_places("/h/.cache/spvcache/socket", "/h/.cache/spvcache");
    setenv("XDG_CACHE_HOME", "/c", 1);
    assert_places("/c/spvcache/socket", "/c/spvcache");
    setenv("SPVCACHE_DIR", "d", 1);
    assert_places("d/socket", "d");
    setenv("XDG_RUNTIME_DIR", "/r", 1);
    assert_places("/r/spvcache/socket", "d");
    setenv("SPVCACHE_SOCKET", "s", 1);
    assert_places("s", "d");
}
END_TEST

START_TEST(paths_are_never_cut)
{
    char path[4];
    setenv("SPVCACHE_SOCKET", "four", 1);
    ck_assert(!protocol_socket_path(path, sizeof path));
    struct sockaddr_un address;
    ck_assert(protocol_socket_address(test_format("%107s", ""), &address));
    ck_assert(!protocol_socket_address(test_format("%108s", ""), &address));
    ck_assert(!protocol_socket_address("", &address));
}
END_TEST

TCase *location_case(void)
{
    TCase *tests = test_case("location");
    tcase_add_test(tests, each_variable_overrides_those_before);
    tcase_add_test(tests, paths_are_never_cut);
    return tests;
}
