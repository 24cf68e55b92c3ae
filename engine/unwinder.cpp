// A process may hold two unwinders: libgcc's, and the libunwind that GStreamer brings. libstdc++ binds to one when it
// is loaded, and a library loaded later may bind to the other. An exception that one of them starts and the other
// resumes kills the process. Linking either statically only moves the crash to the other order of loading.
//
// So the linker routes two symbols through this file (see unwinder_dep in meson.build). An unwinder calls the
// personality routine before it runs a frame's destructors, which tells us who must resume afterwards.
#include <dlfcn.h>
#include <unwind.h>

#include <atomic>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker dictates these names.
extern "C" {
_Unwind_Reason_Code __real___gxx_personality_v0(int, _Unwind_Action, _Unwind_Exception_Class, _Unwind_Exception*,
                                                _Unwind_Context*);
void __real__Unwind_Resume(_Unwind_Exception*);
}

namespace {

using resume_function = void (*)(_Unwind_Exception*);

std::atomic<resume_function> resume = nullptr;

/// The _Unwind_Resume of the library that holds this code, or the linker's choice if that library exports none.
resume_function resume_beside(const void* code) {
    Dl_info unwinder{};
    void* library = dladdr(code, &unwinder) != 0 ? dlopen(unwinder.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    void* found = library != nullptr ? dlsym(library, "_Unwind_Resume") : nullptr;
    Dl_info owner{};
    if (found != nullptr && dladdr(found, &owner) != 0 && owner.dli_fbase == unwinder.dli_fbase)
        return reinterpret_cast<resume_function>(found);
    return __real__Unwind_Resume;
}

}  // namespace

// Weak, since a program may link several of our static libraries. Used, since link-time optimisation sees no caller.
extern "C" [[gnu::used, gnu::weak, gnu::visibility("hidden")]] _Unwind_Reason_Code
__wrap___gxx_personality_v0(int version, _Unwind_Action actions, _Unwind_Exception_Class kind,
                            _Unwind_Exception* exception, _Unwind_Context* context) {
    if (resume == nullptr)
        resume = resume_beside(__builtin_return_address(0));
    return __real___gxx_personality_v0(version, actions, kind, exception, context);
}

extern "C" [[gnu::used, gnu::weak, gnu::visibility("hidden")]] void
__wrap__Unwind_Resume(_Unwind_Exception* exception) {
    const resume_function found = resume;
    (found != nullptr ? found : __real__Unwind_Resume)(exception);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
