/* A host in plain C. It loads libraries in the order given, and calls run() in the last with what follows "--".
 * Usage: loader {local|global} LIBRARY ... -- ARGUMENT ... */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int count, char** words) {
    void* library = NULL;
    int at = 1;
    for (; at + 1 < count && strcmp(words[at], "--") != 0; at += 2) {
        library = dlopen(words[at + 1], RTLD_NOW | (strcmp(words[at], "global") == 0 ? RTLD_GLOBAL : RTLD_LOCAL));
        if (library == NULL) {
            fprintf(stderr, "%s\n", dlerror());
            return 2;
        }
    }
    int (*run)(char**) = (int (*)(char**))dlsym(library, "run");
    return run(words + at + 1);
}
