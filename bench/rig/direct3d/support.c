#include "bench/rig/direct3d/direct3d.h"

#include <stdio.h>
#include <stdlib.h>

enum { IDLE_MILLISECONDS = 200 };

void check(const char *call, HRESULT result)
{
    if (FAILED(result)) {
        fprintf(stderr, "%s gave %#lx\n", call, (unsigned long)result);
        exit(1);
    }
}

static DWORD processor_time(void)
{
    FILETIME created, exited, kernel, user;
    GetProcessTimes(GetCurrentProcess(), &created, &exited, &kernel, &user);
    return kernel.dwLowDateTime + user.dwLowDateTime;
}

void wait_until_idle(void)
{
    DWORD before;
    do {
        before = processor_time();
        Sleep(IDLE_MILLISECONDS);
    } while (processor_time() != before);
}
