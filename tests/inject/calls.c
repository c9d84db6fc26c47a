/* Each function here hides the C library's, and passes the call on unless it is to fail. */
#undef _FORTIFY_SOURCE
#include "tests/inject/calls.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

enum {
    READS = CALL_DOES_IO | CALL_WAITS,
    CREATES = CALL_DOES_IO | CALL_NEEDS_DISK,
    WRITES = CREATES | CALL_WAITS | CALL_TRANSFERS,
    TALKS = READS | CALL_TRANSFERS,
    DESCRIPTORS_WATCHED = 64,
};

static _Atomic(const InjectedFault *) armed;
static _Atomic(const char *) first_failed;
static atomic_long countdown;
static atomic_uint traits_met;
static atomic_long blocks;
static atomic_long mappings;
/* False while a thread starts: the sanitizers allocate then, and cannot do without. */
static _Thread_local bool exposed;

void calls_arm(const InjectedFault *fault, long spared)
{
    exposed = true;
    first_failed = NULL;
    countdown = spared;
    armed = fault;
}

void calls_disarm(void)
{
    armed = NULL;
}

const char *calls_first_failed(void)
{
    return first_failed;
}

unsigned calls_traits_met(void)
{
    return traits_met;
}

Holdings calls_holdings(void)
{
    Holdings holdings = {blocks, mappings, 0};
    for (int fd = 0; fd < DESCRIPTORS_WATCHED; fd++)
        holdings.descriptors += fcntl(fd, F_GETFD) >= 0;
    return holdings;
}

/* Sets errno if it returns true. */
static bool fails(const char *name, unsigned traits)
{
    const InjectedFault *fault = armed;
    if (!fault || !exposed)
        return false;
    traits_met |= traits;
    if (!(fault->trait & traits))
        return false;
    long left = countdown--;
    if (left > 0 || (left < 0 && !fault->lasting))
        return false;
    if (left == 0)
        first_failed = name;
    errno = fault->error;
    return true;
}

/* ---- Memory. dlsym allocates, so the real functions are reached by their other names. ---- */

#define ALLOCATOR(Type, name, parameters)                                                          \
    Type __libc_##name parameters;                                                                 \
    Type __interceptor_##name parameters __attribute__((weak))
#define REAL(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)

ALLOCATOR(void *, malloc, (size_t));
ALLOCATOR(void *, calloc, (size_t, size_t));
ALLOCATOR(void *, realloc, (void *, size_t));
ALLOCATOR(void *, memalign, (size_t, size_t));
ALLOCATOR(void, free, (void *));

static void *counted(void *block)
{
    blocks += block != NULL;
    return block;
}

EXPORTED void *malloc(size_t size)
{
    return fails("malloc", CALL_ALLOCATES) ? NULL : counted(REAL(malloc)(size));
}

EXPORTED void *calloc(size_t nmemb, size_t size)
{
    return fails("calloc", CALL_ALLOCATES) ? NULL : counted(REAL(calloc)(nmemb, size));
}

EXPORTED void *realloc(void *ptr, size_t size)
{
    if (fails("realloc", CALL_ALLOCATES))
        return NULL;
    blocks += !ptr;
    return REAL(realloc)(ptr, size);
}

EXPORTED int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    if (fails("posix_memalign", CALL_ALLOCATES))
        return ENOMEM;
    *memptr = counted(REAL(memalign)(alignment, size));
    return *memptr ? 0 : ENOMEM;
}

EXPORTED void free(void *ptr)
{
    blocks -= ptr != NULL;
    REAL(free)(ptr);
}

/* The sanitizers' versions of these two would go round the functions above. */

EXPORTED void *reallocarray(void *ptr, size_t nmemb, size_t size)
{
    return realloc(ptr, nmemb * size);
}

EXPORTED char *strdup(const char *s)
{
    char *copy = malloc(strlen(s) + 1);
    return copy ? memcpy(copy, s, strlen(s) + 1) : NULL;
}

/* ---- System calls ---- */

/* The C library has reserved names of its own for the parameters. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

#define NEXT(name)                                                                                 \
    __extension__({                                                                                \
        static void *_Atomic next;                                                                 \
        if (!next)                                                                                 \
            next = dlsym(RTLD_NEXT, #name);                                                        \
        (__typeof__(&name))next;                                                                   \
    })

#define STAND_IN(Type, name, traits, failure, parameters, arguments)                               \
    EXPORTED Type name parameters                                                                  \
    {                                                                                              \
        return fails(#name, traits) ? failure : NEXT(name) arguments;                              \
    }
#define SYSTEM_CALL(name, traits, parameters, arguments)                                           \
    STAND_IN(int, name, traits, -1, parameters, arguments)

SYSTEM_CALL(mkdir, CREATES, (const char *path, mode_t mode), (path, mode))
SYSTEM_CALL(mkdirat, CREATES, (int at, const char *path, mode_t mode), (at, path, mode))
SYSTEM_CALL(renameat, CREATES, (int a, const char *from, int b, const char *to), (a, from, b, to))
SYSTEM_CALL(ftruncate, CREATES, (int fd, off_t size), (fd, size))
SYSTEM_CALL(unlinkat, CALL_DOES_IO, (int at, const char *path, int flags), (at, path, flags))
SYSTEM_CALL(flock, CALL_DOES_IO, (int fd, int operation), (fd, operation))
SYSTEM_CALL(fstat, CALL_DOES_IO, (int fd, struct stat *out), (fd, out))
SYSTEM_CALL(fstat64, CALL_DOES_IO, (int fd, struct stat64 *out), (fd, out))
SYSTEM_CALL(fstatat, CALL_DOES_IO, (int at, const char *path, struct stat *out, int flags),
            (at, path, out, flags))
SYSTEM_CALL(socket, CALL_DOES_IO, (int domain, int type, int protocol), (domain, type, protocol))
SYSTEM_CALL(connect, READS, (int fd, __CONST_SOCKADDR_ARG to, socklen_t size), (fd, to, size))
SYSTEM_CALL(poll, READS, (struct pollfd * fds, nfds_t count, int ms), (fds, count, ms))
SYSTEM_CALL(getsockopt, CALL_DOES_IO, (int fd, int level, int name, void *out, socklen_t *size),
            (fd, level, name, out, size))
SYSTEM_CALL(setsockopt, CALL_DOES_IO, (int fd, int level, int name, const void *in, socklen_t size),
            (fd, level, name, in, size))
STAND_IN(int, posix_fallocate, CREATES, errno, (int fd, off_t at, off_t size), (fd, at, size))
STAND_IN(off_t, lseek, CALL_DOES_IO, -1, (int fd, off_t offset, int from), (fd, offset, from))
STAND_IN(ssize_t, pread, READS, -1, (int fd, void *out, size_t size, off_t offset),
         (fd, out, size, offset))
STAND_IN(struct dirent *, readdir, CALL_DOES_IO, NULL, (DIR * folder), (folder))

typedef struct ThreadStart {
    void *(*run)(void *);
    void *context;
} ThreadStart;

static void *run_exposed(void *block)
{
    ThreadStart start = *(ThreadStart *)block;
    free(block);
    exposed = true;
    return start.run(start.context);
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*run)(void *),
                            void *context)
{
    if (fails("pthread_create", CALL_ALLOCATES))
        return EAGAIN;
    ThreadStart *start = counted(REAL(malloc)(sizeof *start));
    *start = (ThreadStart){run, context};
    int error = NEXT(pthread_create)(thread, how, run_exposed, start);
    if (error)
        free(start);
    return error;
}

/* No power is cut here, so a sync that succeeds need not wait for the disk. */
#define SYNC(name)                                                                                 \
    EXPORTED int name(int fd)                                                                      \
    {                                                                                              \
        (void)fd;                                                                                  \
        return fails(#name, CREATES) ? -1 : 0;                                                     \
    }

SYNC(fsync)
SYNC(fdatasync)

#define OPENER(name, parameters, arguments)                                                        \
    EXPORTED int name parameters                                                                   \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, flags);                                                                     \
        mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;                                  \
        va_end(rest);                                                                              \
        return fails(#name, flags & O_CREAT ? CREATES : CALL_DOES_IO) ? -1 : NEXT(name) arguments; \
    }

OPENER(open, (const char *path, int flags, ...), (path, flags, mode))
OPENER(openat, (int at, const char *path, int flags, ...), (at, path, flags, mode))

EXPORTED void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    if (fails("mmap", CALL_ALLOCATES))
        return MAP_FAILED;
    void *start = NEXT(mmap)(addr, len, prot, flags, fd, offset);
    mappings += start != MAP_FAILED;
    return start;
}

EXPORTED int munmap(void *addr, size_t len)
{
    int status = NEXT(munmap)(addr, len);
    mappings -= status == 0;
    return status;
}

/* A short transfer takes half of the first piece. */
static struct iovec *half_of(struct iovec *piece)
{
    piece->iov_len -= piece->iov_len / 2;
    return piece;
}

#define TRANSFER(name, traits, parameters, whole, part)                                            \
    EXPORTED ssize_t name parameters                                                               \
    {                                                                                              \
        __typeof__(&name) call = NEXT(name);                                                       \
        return !fails(#name, traits) ? call whole : errno ? -1 : call part;                        \
    }
#define HALF(pieces) half_of((struct iovec[]){(pieces)[0]})
#define HALF_MESSAGE(message) (&(struct msghdr){.msg_iov = HALF(message->msg_iov), .msg_iovlen = 1})

TRANSFER(write, WRITES, (int fd, const void *in, size_t size), (fd, in, size),
         (fd, in, size - size / 2))
TRANSFER(pwrite, WRITES, (int fd, const void *in, size_t size, off_t at), (fd, in, size, at),
         (fd, in, size - size / 2, at))
TRANSFER(writev, WRITES, (int fd, const struct iovec *pieces, int count), (fd, pieces, count),
         (fd, HALF(pieces), 1))
TRANSFER(sendmsg, TALKS, (int fd, const struct msghdr *message, int flags), (fd, message, flags),
         (fd, HALF_MESSAGE(message), flags))
TRANSFER(recvmsg, TALKS, (int fd, struct msghdr *message, int flags), (fd, message, flags),
         (fd, HALF_MESSAGE(message), flags))

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
