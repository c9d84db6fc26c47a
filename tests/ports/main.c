/* The build that $TESTED_PORT names, under its emulator, against this machine's. */
#include "tests/ports/ports.h"

#include <stdlib.h>
#include <string.h>

/* Wine's services would hold a caller's pipes open, so they are started apart. */
static const char wine[] = "export WINEPREFIX=$HOME/wine WINEDEBUG=-all LC_ALL=C.UTF-8\n"
                           "export WINEDLLOVERRIDES=mscoree,mshtml,winedbg.exe=\n"
                           "mkdir -p \"$WINEPREFIX\"; trap 'wineserver -k; wineserver -w' EXIT\n"
                           "{ wineserver -p60; wine wineboot; } &>\"$HOME/wine.log\" </dev/null\n"
                           "port() { wine \"$BUILT/windows/$1.exe\" \"${@:2}\"; }\n";

static const char qemu[] =
    "port() { qemu-aarch64 -L /usr/aarch64-linux-gnu \"$BUILT/aarch64/$1\" \"${@:2}\"; }\n";

bool port_is_windows(void)
{
    const char *port = getenv("TESTED_PORT");
    return port && strcmp(port, "windows") == 0;
}

TestRun port_script(const char *text, const char *const *arguments)
{
    test_require_tool(port_is_windows() ? "wine" : "qemu-aarch64");
    return test_script_ok(test_format("SOURCE=$PWD BUILT='%s'; cd '%s'\n%s%s", test_built("."),
                                      test_temp_dir(), port_is_windows() ? wine : qemu, text),
                          arguments);
}

int main(void)
{
    return test_main("ports", TEST_CASES(same_bytes_case(), program_case()));
}
