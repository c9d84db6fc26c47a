/* Both ends of a launch. The benchmark's own process never loads Vulkan, so a fork starts afresh.
 */
#include "bench/layer/launch.h"

#include "bench/daemon/wire.h"
#include "bench/support/bench.h"
#include "clients/lib/journal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct Turn {
    size_t first, end;
} Turn;

static const char *driver_manifest;

void launch_choose_driver(const char *manifest)
{
    driver_manifest = manifest;
}

static void set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, true);
    else
        unsetenv(name);
}

static void set_environment(Setting setting)
{
    set_variable("XDG_DATA_DIRS", test_built("share"));
    set_variable("SPVCACHE", setting.socket ? "1" : NULL);
    set_variable("SPVCACHE_DISABLE", NULL);
    set_variable(JOURNAL_VARIABLE, setting.tally);
    /* A slow answer is to be measured, not replaced by the original. */
    set_variable("SPVCACHE_TIMEOUT_MS", "60000");
    if (setting.socket)
        set_variable("SPVCACHE_SOCKET", setting.socket);
}

static double make_pipeline(const Recipe *recipe)
{
    static const uint32_t *last_code;
    static VkShaderModule last_module;
    char reason[VERIFY_REASON_SIZE];
    Creation creation = {.module = recipe->code.words == last_code ? last_module : VK_NULL_HANDLE};
    if (!radv_create(recipe, &creation, reason))
        _exit(EXIT_FAILURE);
    last_code = recipe->code.words;
    last_module = creation.module;
    return creation.module_seconds + creation.pipeline_seconds;
}

static _Noreturn void serve_turns(const Program *program, Setting setting, int channel)
{
    set_environment(setting);
    /* For later chips the driver compiles its ray tracing shaders, for a second, at every start. */
    radv_open(driver_manifest, "navi10", setting.driver_cache);
    for (Turn turn; wire_try_receive(channel, &turn, sizeof turn);) {
        double seconds = 0;
        for (size_t i = turn.first; i < turn.end; i++)
            seconds += make_pipeline(program->recipes[i]);
        wire_send(channel, (TestBytes){(char *)&seconds, sizeof seconds});
    }
    radv_close();
    _exit(EXIT_SUCCESS);
}

Launch launch_start(const Program *program, Setting setting)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        bench_fail("cannot make a socket: %s", strerror(errno));
    if (setting.tally)
        test_write_text(setting.tally, "");
    fflush(stdout);
    Launch launch = {fork(), ends[0]};
    ck_assert_int_ge(launch.pid, 0);
    if (launch.pid == 0) {
        close(ends[0]);
        serve_turns(program, setting, ends[1]);
    }
    close(ends[1]);
    if (launch_make(launch, 0, 0) < 0)
        bench_fail("%s: a launch did not start", program->name);
    return launch;
}

static int await_exit(Launch launch)
{
    shutdown(launch.channel, SHUT_WR); /* later launches hold copies, so closing is not enough */
    close(launch.channel);
    return test_wait(launch.pid);
}

double launch_make(Launch launch, size_t first, size_t end)
{
    Turn turn = {first, end};
    double seconds;
    wire_send(launch.channel, (TestBytes){(char *)&turn, sizeof turn});
    if (wire_try_receive(launch.channel, &seconds, sizeof seconds))
        return seconds;
    await_exit(launch);
    return -1;
}

void launch_finish(Launch launch)
{
    int status = await_exit(launch);
    if (status != 0)
        bench_fail("a launch ended with status %d", status);
}

void launch_in_turns(const Program *program, const Setting *settings, size_t count, size_t turn,
                     double *seconds)
{
    Launch launches[LAUNCH_MAX_SETTINGS];
    for (size_t i = 0; i < count; i++) {
        launches[i] = launch_start(program, settings[i]);
        seconds[i] = 0;
    }
    for (size_t first = 0; first < program->count; first += turn) {
        size_t end = first + turn < program->count ? first + turn : program->count;
        size_t lead = (size_t)random(); /* whoever follows finds the driver's code warm */
        for (size_t place = 0; place < count; place++) {
            size_t i = (lead + place) % count;
            double taken = launch_make(launches[i], first, end);
            if (taken < 0)
                bench_fail("%s: one of pipelines %zu to %zu failed %s the layer", program->name,
                           first + 1, end, settings[i].socket ? "with" : "without");
            seconds[i] += taken;
        }
    }
    for (size_t i = 0; i < count; i++)
        launch_finish(launches[i]);
}

double launch_alone(const Program *program, Setting setting)
{
    double seconds;
    launch_in_turns(program, &setting, 1, program->count, &seconds);
    return seconds;
}
