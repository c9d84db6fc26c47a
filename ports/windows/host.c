/* The arguments and the standard streams of spvcache-opt.exe. */
#include "cli/dropin/opt/host.h"

#include "tools/common/alloc.h"
#include "tools/common/terminal.h"
#include "tools/common/text.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

int main(int argc, char **argv);
int wmain(int argc, wchar_t **wide);

/* NULL for half a surrogate pair, which would otherwise come to name another file. */
static char *to_utf8(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, NULL, 0, NULL, NULL);
    if (size == 0)
        return NULL;
    char *text = alloc_array((size_t)size, 1);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

/* The program starts here, since Windows would give main() only what its code page can spell. */
int wmain(int argc, wchar_t **wide)
{
    char **argv = alloc_array((size_t)argc + 1, sizeof *argv);
    bool good = true;
    for (int i = 0; i < argc && good; i++) {
        argv[i] = to_utf8(wide[i]);
        good = argv[i] || text_complain("argument %d is not valid Unicode", i);
    }
    int status = good ? main(argc, argv) : EXIT_FAILURE;
    for (int i = 0; i < argc; i++)
        free(argv[i]);
    free(argv);
    return status;
}

void host_prepare(void)
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    /* So that messages from the programs of a parallel build do not mix. */
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ * 8);
}

bool host_finish(void)
{
    int error = text_flush_output();
    return error == 0 || text_complain("cannot write to standard output: %s", strerror(error));
}

/* spvcache-opt shows no progress. */
void terminal_erase_status(void)
{
}
