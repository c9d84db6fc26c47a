/* A Windows program that draws once with each pair of shaders that it is given. */
#ifndef SPVCACHE_BENCH_RIG_DIRECT3D_DIRECT3D_H
#define SPVCACHE_BENCH_RIG_DIRECT3D_DIRECT3D_H

#define COBJMACROS
#include <windows.h>

enum { TARGET_SIDE = 64 };

typedef struct Bytecode {
    const void *data;
    size_t size;
} Bytecode;

/* A draw has a vertex and a pixel shader, and a dispatch only a compute shader. */
typedef struct Job {
    Bytecode vertex;
    Bytecode pixel;
    Bytecode compute;
} Job;

void run_on_direct3d9(const Job *jobs, size_t count);
void run_on_direct3d11(const Job *jobs, size_t count);

/* Ends the program if the call fails. */
#define CHECK(call) check(#call, call)
void check(const char *call, HRESULT result);

/* DXVK compiles on threads of its own, and tells nobody when it is done. */
void wait_until_idle(void);

#endif
