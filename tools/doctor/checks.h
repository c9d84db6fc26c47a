/* The checks of `spvcache doctor`. What they return lasts as long as the findings. */
#ifndef SPVCACHE_TOOLS_DOCTOR_CHECKS_H
#define SPVCACHE_TOOLS_DOCTOR_CHECKS_H

#include "protocol/counts.h"
#include "settings/settings.h"
#include "tools/doctor/findings.h"

typedef struct DaemonFacts {
    const char *socket; /* where it listens, or would; absolute, or NULL if there is no place */
    bool is_system;
    bool answered;
    ProtocolBytes statistics; /* empty unless it did */
} DaemonFacts;

DaemonFacts doctor_check_socket(Findings *findings);
void doctor_check_versions(Findings *findings, const DaemonFacts *daemon);

/* Returns the cache folder, or NULL if it is not known or needs no room. */
const char *doctor_check_cache(Findings *findings, const DaemonFacts *daemon,
                               const Settings *settings);
void doctor_check_space(Findings *findings, const char *folder, uint64_t cap);

/* Call these before doctor_check_layers, which changes the environment. */
void doctor_check_games(Findings *findings);
void doctor_check_fossilize(Findings *findings);

/* Sets this process's variables as `run` would. */
void doctor_check_layers(Findings *findings);

void doctor_check_steam(Findings *findings, const DaemonFacts *daemon);
void doctor_check_flatpak(Findings *findings);

/* The command after which the next request gets a new daemon. */
const char *doctor_restart_command(const DaemonFacts *daemon);

#endif
