/* The installation that the tests break, and the reading of doctor's findings. */
#include "tests/doctor/fixture.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char install[] =
    "mkdir -p $LAYERS kit/lib32 home run; cp $SPVCACHE_BUILD/{spvcache,libVkLayer_spvcache.so} kit;"
    "ln -s $SPVCACHE_BUILD/spvcached kit;"
    "mkdir -p host/vulkan; ln -s /usr/share/vulkan/icd.d host/vulkan;"
    "cp $SPVCACHE_BUILD/share/vulkan/implicit_layer.d/VkLayer_spvcache.json $LAYERS;"
    /* Of the 32-bit layer only the ELF class counts, and the sanitized build has none. */
    "printf '\\177ELF\\1' >kit/lib32/libVkLayer_spvcache.so;"
    "sed 's|/libVk|/lib32/libVk|; s|\"64\"|\"32\"|' $LAYERS/VkLayer_spvcache.json "
    ">$LAYERS/VkLayer_spvcache.i386.json";

static void set_up(void)
{
    static const char *const unwanted[] = {"SPVCACHE", "SPVCACHE_DISABLE", "XDG_DATA_HOME",
                                           "PRESSURE_VESSEL_FILESYSTEMS_RW"};
    for (int i = 0; i < TEST_COUNT(unwanted); i++)
        unsetenv(unwanted[i]);
    const char *here = getcwd(test_alloc(4096), 4096);
    setenv("LAYERS", test_format("%s/kit/share/vulkan/implicit_layer.d", here), 1);
    shell(0, install);
    setenv("PATH", test_format("%s/kit:%s", here, getenv("PATH")), 1);
    setenv("HOME", test_format("%s/home", here), 1);
    setenv("XDG_CONFIG_HOME", test_format("%s/home/.config", here), 1);
    setenv("SPVCACHE_DIR", test_format("%s/cache", here), 1);
    setenv("SPVCACHE_MAX_SIZE", "16M", 1);
    setenv("XDG_DATA_DIRS", "/nonexistent", 1);
    setenv("VK_ICD_FILENAMES", "/nonexistent", 1);
}

TCase *doctor_case(const char *name)
{
    TCase *tests = cli_daemon_case(name);
    tcase_add_checked_fixture(tests, set_up, NULL);
    return tests;
}

static const char *member(const cJSON *finding, const char *key)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(finding, key));
    ck_assert_msg(text, "a finding has no %s", key);
    return test_format("%s", text);
}

/* Returns the fix. */
static const char *find(const Scenario *scenario, const char *output)
{
    const char *found = NULL;
    char *lines = test_format("%s", output);
    for (const char *line = NULL; (line = strsep(&lines, "\n")) && *line != '\0';) {
        cJSON *finding = cJSON_Parse(line);
        const char *status = member(finding, "status");
        const char *fix = member(finding, "fix");
        bool is_wanted_check = test_contains(test_format(" %s ", scenario->check),
                                             test_format(" %s ", member(finding, "check")));
        ck_assert_msg((strcmp(status, "ok") == 0) == (*fix == '\0'), "a fix is amiss: %s", line);
        ck_assert_msg(is_wanted_check || strcmp(status, "problem") != 0, "unexpected: %s", line);
        if (is_wanted_check && strcmp(status, scenario->status) == 0 &&
            test_contains(member(finding, "message"), scenario->message))
            found = fix;
        cJSON_Delete(finding);
    }
    ck_assert_msg(found, "no %s with \"%s\" in:\n%s", scenario->status, scenario->message, output);
    return found;
}

void assert_finding(const Scenario *scenario)
{
    TestRun run = shell(strcmp(scenario->status, "problem") == 0, scenario->script);
    const char *fix = find(scenario, run.out.data);
    ck_assert_contains(fix, scenario->fix ? scenario->fix : "");
    if (scenario->is_fixed) {
        ck_assert_msg(strncmp(fix, "run: ", 5) == 0, "not a command: %s", fix);
        shell(0, fix + 5);
        ck_assert(!test_contains(shell(0, DOCTOR).out.data, scenario->message));
    }
}
