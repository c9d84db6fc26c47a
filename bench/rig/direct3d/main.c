/*
 * direct3d.exe 9|11 JOBS. The file has three shaders for each job, in the order of `Job`: each a
 * 32-bit size, 0 if there is none, and the bytecode.
 */
#include "bench/rig/direct3d/direct3d.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_JOBS = 4096 };

static BOOL read_bytecode(FILE *file, Bytecode *code)
{
    uint32_t size;
    if (fread(&size, sizeof size, 1, file) != 1)
        return FALSE;
    void *data = malloc(size + 1);
    *code = (Bytecode){data, size};
    return data && fread(data, 1, size, file) == size;
}

int main(int argc, char **argv)
{
    static Job jobs[MAX_JOBS];
    size_t count = 0;
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
    if (!file) {
        fputs("usage: direct3d.exe 9|11 JOBS\n", stderr);
        return 2;
    }
    while (count < MAX_JOBS && read_bytecode(file, &jobs[count].vertex) &&
           read_bytecode(file, &jobs[count].pixel) && read_bytecode(file, &jobs[count].compute))
        count++;
    BOOL read_all = feof(file);
    fclose(file);
    if (!read_all) {
        fprintf(stderr, "%s has too many jobs\n", argv[2]);
        return 1;
    }
    (strcmp(argv[1], "9") == 0 ? run_on_direct3d9 : run_on_direct3d11)(jobs, count);
    return 0;
}
