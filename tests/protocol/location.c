/* A socket's address. */
#include "tests/protocol/cases.h"

#include "protocol/location.h"

START_TEST(paths_are_never_cut)
{
    struct sockaddr_un address;
    ck_assert(protocol_socket_address(test_format("%107s", ""), &address));
    ck_assert(!protocol_socket_address(test_format("%108s", ""), &address));
    ck_assert(!protocol_socket_address("", &address));
}
END_TEST

TCase *location_case(void)
{
    TCase *tests = test_case("location");
    tcase_add_test(tests, paths_are_never_cut);
    return tests;
}
