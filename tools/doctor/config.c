/* Whether the configuration file and the variables can be understood. */
#include "tools/doctor/doctor.h"

static void add_problem(void *checkup, const SettingsProblem *problem)
{
    checkup_add(checkup, FINDING_PROBLEM, "%s", problem->text);
    checkup_fix(checkup, "%s; 'spvcache config' shows the settings",
                problem->origin == SETTING_FROM_VARIABLE ? "correct or unset that variable"
                                                         : "correct that file, or move it away");
}

void doctor_check_config(Checkup *checkup, Settings *settings)
{
    checkup->check = "config";
    size_t before = checkup->count;
    settings_load(settings, &(SettingsRequest){.report = add_problem, .context = checkup});
    if (checkup->count > before)
        return;
    if (settings->file_was_read)
        checkup_add(checkup, FINDING_OK, "%s is understood", settings->file);
    else
        checkup_add(checkup, FINDING_OK, "there is no configuration file, and none is needed");
}
