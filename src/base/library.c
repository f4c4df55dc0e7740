#include "base/library.h"

#include "base/lock.h"

#include <dlfcn.h>

static bool find_functions(const lk_library *library)
{
    void *handle = dlopen(library->file, RTLD_LAZY | RTLD_LOCAL);
    void *address = handle;
    char *pointer = library->pointers;
    for (const char *name = library->names; address && *name; name += strlen(name) + 1) {
        address = dlsym(handle, name);
        pointer = mempcpy(pointer, &address, sizeof address);
    }
    return address != nullptr;
}

bool lk_library_load(lk_library *library, lk_error *error)
{
    static GMutex mutex;
    LK_LOCK(&mutex);
    if (!library->loaded)
        library->loaded = find_functions(library);
    return library->loaded ||
           lk_fail(error, LK_ERROR_NOT_FOUND, "%s; install %s", dlerror(), library->package);
}
