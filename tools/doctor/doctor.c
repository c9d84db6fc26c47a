#include "tools/doctor/doctor.h"

#include "tools/config/config.h"
#include "tools/doctor/checks.h"

static void add_problem(void *findings, const SettingsProblem *problem)
{
    findings_add(findings, FINDING_PROBLEM, "%s", problem->text);
    findings_fix(findings, "%s; 'spvcache config' shows the settings",
                 problem->origin == SETTING_FROM_VARIABLE ? "correct or unset that variable"
                                                          : "correct that file, or move it away");
}

static void check_config(Findings *findings, Settings *settings)
{
    findings->check = "config";
    size_t before = findings->count;
    settings_load(settings, &(SettingsRequest){.report = add_problem, .context = findings});
    if (findings->count > before)
        return;
    if (settings->file_was_read)
        findings_add(findings, FINDING_OK, "%s is understood", settings->file);
    else
        findings_add(findings, FINDING_OK, "there is no configuration file, and none is needed");
}

bool doctor_run(bool json)
{
    Findings findings = {0};
    Settings settings;
    check_config(&findings, &settings);
    config_recall_cap(&settings);
    DaemonFacts daemon = doctor_check_socket(&findings);
    doctor_check_versions(&findings, &daemon);
    const char *folder = doctor_check_cache(&findings, &daemon, &settings);
    doctor_check_space(&findings, folder,
                       daemon.answered ? counts_find(daemon.statistics, "max_bytes").number
                                       : settings.values[SETTING_MAX_SIZE].number);
    doctor_check_games(&findings);
    doctor_check_fossilize(&findings);
    doctor_check_layers(&findings);
    doctor_check_steam(&findings, &daemon);
    doctor_check_flatpak(&findings);

    bool is_well = findings_print(&findings, json);
    findings_release(&findings);
    return is_well;
}
