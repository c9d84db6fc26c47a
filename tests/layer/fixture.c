/* Starts the daemon and the application, and works out what the driver should be given. */
#include "tests/layer/fixture.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

enum { ENDLESS_MS = 1000000 };

/* A result of `spvcache opt`, kept because the sanitized program is slow to start. */
typedef struct Known {
    struct Known *next;
    const char *key;
    TestBytes bytes;
} Known;

Daemon server;
App app;

static void set_up(void)
{
    shader_folder = test_built("tests/layer-shaders");
    server = daemon_start(TEST_ARGS("--workers", "1"));
    const char *tally = test_temp_path("tally");
    test_write_file(tally, &(Tally){.version = TALLY_VERSION}, sizeof(Tally));
    ck_assert_int_eq(chmod(tally, 0600), 0);
    setenv(TALLY_VARIABLE, tally, 1);
    setenv("SPVCACHE_DIR", test_temp_dir(), 1);
    setenv("SPVCACHE_SOCKET", server.socket, 1);
    setenv("SPVCACHE", "1", 1);
    static const char *const unwanted[] = {"SPVCACHE_DISABLE", "SPVCACHE_LOG", "SPVCACHE_DUMP",
                                           "SPVCACHE_APP", "SPVCACHE_ONLY"};
    for (int i = 0; i < TEST_COUNT(unwanted); i++)
        unsetenv(unwanted[i]);
    launch_with_timeout(ENDLESS_MS);
}

static void tear_down(void)
{
    if (app.library)
        app_end(&app);
    ck_assert_int_eq(driver.live, 0);
    if (server.pid) {
        ck_assert_uint_eq(server_stat("fallbacks"), 0);
        daemon_stop(&server);
    }
}

TCase *layer_case(const char *name)
{
    TCase *tcase = test_case(name);
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    return tcase;
}

void launch(const void *features)
{
    if (app.library)
        app_end(&app);
    app = app_start(test_built("libVkLayer_spvcache.so"), features);
}

void launch_with_timeout(int milliseconds)
{
    setenv("SPVCACHE_TIMEOUT_MS", test_format("%d", milliseconds), 1);
    launch(NULL);
}

void end_server(int signal_number)
{
    kill(server.pid, signal_number);
    test_wait(server.pid);
    server.pid = 0;
}

uint64_t server_stat(const char *name)
{
    return client_stat(server.fd, name);
}

const char *shader_path(const char *shader)
{
    return test_format("%s/%s.spv", shader_folder, shader);
}

static TestBytes make_form(const char *shader, Form form, uint32_t value)
{
    if (form == ORIGINAL)
        return test_read_file(shader_path(shader));
    /* A NULL ends the arguments early. */
    return test_run_ok(TEST_ARGS(test_built("spvcache"), "opt", shader_path(shader), "-o", "-",
                                 "--for-driver", form == VARIANT ? "--entry" : NULL, "main",
                                 "--freeze", value ? "--spec" : NULL,
                                 test_format("%d=%u", SPEC_ID, value)))
        .out;
}

TestBytes shader_bytes(const char *shader, Form form, uint32_t value)
{
    static Known *known;
    const char *key = test_format("%s %d %u", shader, form, form == VARIANT ? value : 0);
    for (const Known *entry = known; entry; entry = entry->next)
        if (strcmp(entry->key, key) == 0)
            return entry->bytes;

    TestBytes bytes = make_form(shader, form, value);
    ck_assert_msg(form == ORIGINAL || !test_bytes_equal(make_form(shader, ORIGINAL, 0), bytes),
                  "%s equals the original", key);
    Known entry = {known, key, bytes};
    known = memcpy(test_alloc(sizeof entry), &entry, sizeof entry);
    return bytes;
}

Digest shader_digest(const char *shader, Form form, uint32_t value)
{
    TestBytes bytes = shader_bytes(shader, form, value);
    return digest_of(bytes.data, bytes.size);
}

bool is_not_original(Digest code)
{
    static const char *const shaders[] = {"vert", "frag", "comp", "rgen", "rmiss", "plain"};
    for (int i = 0; i < TEST_COUNT(shaders); i++)
        if (code == shader_digest(shaders[i], ORIGINAL, 0))
            return false;
    return true;
}

void assert_stage(const Call *call, const Outcome *outcome, uint32_t stage, Form form)
{
    static const char *const names[] = {"original", "plain result", "variant"};
    const Source *source = &call->sources[stage];
    const DriverStage *seen = &outcome->stages[stage];
    uint32_t value = source->specialization.mapEntryCount > 0 ? source->data[1] : 0;
    bool original = seen->code == shader_digest(source->shader, ORIGINAL, 0);
    ck_assert_msg(seen->code == shader_digest(source->shader, form, value),
                  "route %d, stage %u: expected the %s, got %s", call->route, stage, names[form],
                  original ? "the original" : "other code");
    ck_assert_uint_eq(seen->value, value);
    ck_assert_uint_eq(seen->stage, call->stages[stage].stage);
    ck_assert_str_eq(seen->entry, "main");
    ck_assert_int_eq(seen->chained, call->route >= CHAINED);
}

Outcome assert_call(Call *call, Form form)
{
    Outcome outcome = call_make(&app, call);
    ck_assert_msg(outcome.result == VK_SUCCESS, "route %d gave %d", call->route, outcome.result);
    for (uint32_t i = 0; i < call->stage_count; i++)
        assert_stage(call, &outcome, i, form);
    call_free(call);
    return outcome;
}

void assert_route(Route route, Form form)
{
    assert_call(call_new(&app, route, NULL, VALUE), form);
}

uint64_t counted(TallyCounter counter)
{
    TestBytes file = test_read_file(getenv(TALLY_VARIABLE));
    ck_assert_uint_eq(file.size, sizeof(Tally));
    return ((const Tally *)file.data)->counters[counter];
}

const char *shader_name(const char *shader)
{
    TestBytes code = shader_bytes(shader, ORIGINAL, 0);
    XXH128_hash_t hash = XXH3_128bits(code.data, code.size);
    return test_format("%016llx%016llx", (unsigned long long)hash.high64,
                       (unsigned long long)hash.low64);
}
