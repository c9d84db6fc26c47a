/* spvcache doctor */
#include "cli/command.h"
#include "tools/doctor/doctor.h"

static ExitStatus run(const Options *options)
{
    Checkup checkup = {0};
    Settings settings;
    doctor_check_config(&checkup, &settings);
    DaemonFacts daemon = doctor_check_socket(&checkup);
    doctor_check_versions(&checkup, &daemon);
    const char *folder = doctor_check_cache(&checkup, &daemon, &settings);
    doctor_check_space(&checkup, folder,
                       daemon.answered ? daemon.max_bytes
                                       : settings.values[SETTING_MAX_SIZE].number);
    doctor_check_fossilize(&checkup);
    LayerFiles layer = doctor_check_layers(&checkup);
    doctor_check_steam(&checkup, &daemon);
    doctor_check_flatpak(&checkup, &daemon, &layer);

    bool is_well = checkup_print(&checkup, options->json);
    checkup_release(&checkup);
    return is_well ? EXIT_DONE : EXIT_FAILED;
}

const Command command_doctor = {
    .name = "doctor",
    .summary = "check the installation, and say how to fix what is wrong",
    .usage = {"[--json]"},
    .description =
        "Check the settings, the socket, the versions, the cache and its disk, the 64-bit and\n"
        "32-bit layers, and Steam's container. Each problem comes with its fix, and makes the\n"
        "exit status 1. Nothing is changed, and no daemon is started.\n\n"
        "Example: spvcache doctor\n",
    .option_groups = OPTIONS_JSON,
    .run = run,
};
