/* The layer and the configuration file. */
#include "tests/layer/fixture.h"

#include <fcntl.h>
#include <unistd.h>

START_TEST(the_file_names_the_socket_and_its_mistakes_go_unsaid)
{
    const char *file = test_temp_path("config");
    test_write_text(file, test_format("colour = on\r\nSocket = %s\r\ntimeout = x", server.socket));
    setenv("SPVCACHE_CONFIG", file, 1);
    unsetenv("SPVCACHE_SOCKET");
    const char *errors = test_temp_path("errors");
    ck_assert_int_ge(dup2(creat(errors, 0600), STDERR_FILENO), 0);
    launch(NULL);
    assert_route(0, VARIANT);
    ck_assert_str_eq(test_read_file(errors).data, "");
}

START_TEST(the_file_turns_the_layer_off_unless_a_launcher_has_decided)
{
    const char *file = test_temp_path("config");
    test_write_text(file, "disable = yes\n[game On]\ndisable = no\n[game 620]\ndisable = no\n");
    setenv("SPVCACHE_CONFIG", file, 1);
    launch(NULL);
    assert_route(0, ORIGINAL);
    static const char *const reasons[][2] = {
        {"SPVCACHE_APP", "on"}, {"SteamAppId", "620"}, {"SPVCACHE_LAUNCHED", "1"}};
    setenv(reasons[_i][0], reasons[_i][1], 1);
    launch(NULL);
    assert_route(0, VARIANT);
}

TCase *settings_case(void)
{
    TCase *tests = layer_case("settings");
    tcase_add_test(tests, the_file_names_the_socket_and_its_mistakes_go_unsaid);
    tcase_add_loop_test(tests, the_file_turns_the_layer_off_unless_a_launcher_has_decided, 0, 3);
    return tests;
}
