/* Included ahead of each file: what Windows' C library has under other names. */
#ifndef SPVCACHE_PORTS_WINDOWS_LIBC_H
#define SPVCACHE_PORTS_WINDOWS_LIBC_H

/* <windows.h> would otherwise declare names that we use, such as Escape. */
#define WIN32_LEAN_AND_MEAN
#define NOGDI

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

/* With no frame, longjmp() only restores registers. Otherwise it unwinds as an exception would, in
 * search of a frame address that gcc may give wrongly. */
#undef setjmp
#define setjmp(buffer) _setjmp(buffer, NULL)

#define flockfile _lock_file
#define funlockfile _unlock_file
#define putc_unlocked putc
#define strerror_r(error, buffer, size) (strerror_s(buffer, size, error), (buffer))

#endif
