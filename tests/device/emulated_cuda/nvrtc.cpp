// A stand-in for NVRTC. It only packs the source up; the driver compiles it when it is loaded.
#include "host_compiler.hpp"

#include <nvrtc.h>

#include <cstring>
#include <span>

struct _nvrtcProgram {
    std::string image;
};

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char*, int, const char* const*,
                               const char* const*) {
    *program = new _nvrtcProgram{source};
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
    std::string head(emulation::image_mark);
    for (const std::string_view option : std::span(options, count))
        if (const std::size_t equals = option.find('='); option.starts_with("-D"))
            head.append("#define ")
                .append(option.substr(2, equals - 2))
                .append(" ")
                .append(equals != std::string_view::npos ? option.substr(equals + 1) : "1")
                .append("\n");
    program->image.insert(0, head);
    return NVRTC_SUCCESS;
}

// clang-format off
nvrtcResult nvrtcVersion(int* major, int* minor) { return *major = 13, *minor = 0, NVRTC_SUCCESS; }
nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) { return delete *program, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetNumSupportedArchs(int* count) { return *count = 1, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetSupportedArchs(int* known) { return *known = 87, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram, size_t* size) { return *size = 1, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetProgramLog(nvrtcProgram, char* to) { return *to = '\0', NVRTC_SUCCESS; }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) { return *size = program->image.size() + 1, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* to) { return std::memcpy(to, program->image.c_str(), program->image.size() + 1), NVRTC_SUCCESS; }
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* size) { return nvrtcGetCUBINSize(program, size); }
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* to) { return nvrtcGetCUBIN(program, to); }
// clang-format on
