/* Reading and replacing files on Windows, by paths of any length in UTF-8. */
#include "cli/dropin/opt/host.h"
#include "tools/common/input.h"
#include "tools/common/text.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <sys/stat.h>
#include <wchar.h>
#include <windows.h>

enum { LONGEST_PATH = 32768, AFFIXES = 64, RENAME_TRIES = 10 };

/* Absolute, and after \\?\, which lifts the limit of 260 characters; or a device, after \\.\. */
typedef struct Path {
    wchar_t text[LONGEST_PATH + AFFIXES];
} Path;

static bool starts_with(const wchar_t *text, const wchar_t *start)
{
    return wcsncmp(text, start, wcslen(start)) == 0;
}

/* Here and below, an int is 0 or an errno value. */
static int path_read(const char *name, Path *path)
{
    Path full;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, name, -1, path->text, LONGEST_PATH))
        return GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
    DWORD length = GetFullPathNameW(path->text, LONGEST_PATH, full.text, NULL);
    if (length == 0 || length >= LONGEST_PATH)
        return length == 0 ? ENOENT : ENAMETOOLONG;
    bool has_prefix = starts_with(full.text, L"\\\\?\\") || starts_with(full.text, L"\\\\.\\");
    bool is_shared = !has_prefix && starts_with(full.text, L"\\\\");
    const wchar_t *prefix = has_prefix ? L"" : is_shared ? L"\\\\?\\UNC" : L"\\\\?\\";
    snwprintf(path->text, ARRAYSIZE(path->text), L"%ls%ls", prefix, full.text + is_shared);
    return 0;
}

static bool is_folder(const Path *path)
{
    DWORD attributes = GetFileAttributesW(path->text);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

char *input_read(const char *path, Input *input)
{
    if (strcmp(path, "-") == 0)
        return input_read_opened(_fileno(stdin), input);
    Path full;
    int error = path_read(path, &full);
    int fd = error == 0 ? _wopen(full.text, _O_RDONLY | _O_BINARY) : -1;
    if (fd < 0)
        errno = error != 0 ? error : is_folder(&full) ? EISDIR : errno;
    char *problem = input_read_opened(fd, input);
    if (fd >= 0)
        _close(fd);
    return problem;
}

/* Takes what _wopen() returned. */
static int write_and_close(int fd, const char *bytes, size_t size)
{
    if (fd < 0)
        return errno;
    int error = 0;
    for (size_t done = 0; done < size && error == 0;) {
        int count = _write(fd, bytes + done, (unsigned)(size - done));
        if (count < 0)
            error = errno;
        done += (size_t)count;
    }
    return _close(fd) != 0 && error == 0 ? errno : error;
}

/* So that the file is replaced, and not a link to it. */
static void follow_links(Path *path)
{
    DWORD attributes = GetFileAttributesW(path->text);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return;
    HANDLE file = CreateFileW(path->text, 0, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return;
    Path final;
    DWORD length = GetFinalPathNameByHandleW(file, final.text, LONGEST_PATH, 0);
    if (length > 0 && length < LONGEST_PATH)
        *path = final;
    CloseHandle(file);
}

/* Windows refuses while either file is open, as it often is for a moment in a virus scanner. */
static int rename_over(const Path *draft, const Path *target)
{
    for (int tries = 0; !MoveFileExW(draft->text, target->text, MOVEFILE_REPLACE_EXISTING);) {
        DWORD error = GetLastError();
        if (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION)
            return EINVAL;
        if (++tries == RENAME_TRIES)
            return EACCES;
        Sleep(1U << tries);
    }
    return 0;
}

static int replace(const Path *target, const void *bytes, size_t size)
{
    Path draft = *target;
    wchar_t *name = wcsrchr(draft.text, L'\\') + 1;
    int fd = -1;
    unsigned serial = 0;
    do {
        snwprintf(name, AFFIXES / 2, L".spvcache-%lu-%u", GetCurrentProcessId(), serial++);
        fd = _wopen(draft.text, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    } while (fd < 0 && errno == EEXIST);
    int error = write_and_close(fd, bytes, size);
    if (error == 0)
        error = rename_over(&draft, target);
    if (error != 0 && fd >= 0)
        DeleteFileW(draft.text);
    return error;
}

static int save(const char *name, const void *bytes, size_t size)
{
    if (strcmp(name, "-") == 0)
        return write_and_close(_dup(_fileno(stdout)), bytes, size);
    Path path;
    int error = path_read(name, &path);
    if (error != 0)
        return error;
    if (starts_with(path.text, L"\\\\.\\"))
        return write_and_close(_wopen(path.text, _O_WRONLY | _O_BINARY), bytes, size);
    if (is_folder(&path))
        return EISDIR;
    follow_links(&path);
    return replace(&path, bytes, size);
}

bool host_save(const char *path, const void *bytes, size_t size)
{
    int error = save(path, bytes, size);
    return error == 0 || text_complain("cannot write %s: %s", path, strerror(error));
}
