/* The suite of libspvcache. */
#include "tests/lib/lib.h"

SpvcacheClient *open_client(const char *socket_path, uint32_t timeout_ms)
{
    SpvcacheConfig config = {sizeof config, socket_path, "tests", timeout_ms, 0};
    SpvcacheClient *client = spvcache_open(&config);
    ck_assert_ptr_nonnull(client);
    return client;
}

SpvcacheRequest request_for(TestBytes module)
{
    return (SpvcacheRequest){sizeof(SpvcacheRequest), .code = module.data, .size = module.size};
}

void assert_original(const SpvcacheResult *result, TestBytes module, SpvcacheStatus status,
                     const char *reason)
{
    ck_assert_msg(result->status == status, "status %d: %s", result->status, result->reason);
    ck_assert_ptr_eq(result->code, module.data);
    ck_assert_uint_eq(result->size, module.size);
    ck_assert_contains(result->reason, reason);
}

void assert_gets_original(SpvcacheClient *client, TestBytes module, SpvcacheStatus status,
                          const char *reason)
{
    SpvcacheRequest request = request_for(module);
    SpvcacheResult result = {.struct_size = sizeof result};
    SpvcacheStatus returned = spvcache_get(client, &request, &result);
    assert_original(&result, module, status, reason);
    ck_assert_int_eq(returned, status);
    spvcache_release(&result);
}

int main(void)
{
    return test_main("lib",
                     TEST_CASES(served_case(), faults_case(), interface_case(), stage_case()));
}
