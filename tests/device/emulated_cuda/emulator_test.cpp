// The emulator proves something only if wrong programs fail on it.
#include <cuda.h>
#include <gtest/gtest.h>
#include <nvrtc.h>

#include <array>
#include <string>

namespace {

constexpr const char* source = R"(
extern __shared__ int scratch[];
extern "C" __global__ void __launch_bounds__(2 * (HALF)) reverse(int* values, int waits) {
    scratch[threadIdx.x] = values[threadIdx.x];
    if (waits)
        __syncthreads();
    values[threadIdx.x] = scratch[2 * HALF - 1 - threadIdx.x];
}
extern "C" __global__ void pair(int* values, int first) { *reinterpret_cast<int2*>(values + first) = {1, 2}; }
)";

using four = std::array<int, 4>;
constexpr four unset{-1, -1, -1, -1};
constexpr four rising{1, 2, 3, 4};

class Emulator : public testing::Test {
protected:
    void SetUp() override {
        cuDevicePrimaryCtxRetain(&context, 0);
        cuCtxPushCurrent(context);
        cuStreamCreate(&first, CU_STREAM_NON_BLOCKING);
        cuStreamCreate(&second, CU_STREAM_NON_BLOCKING);
        cuEventCreate(&event, 0);
        cuMemAlloc(&memory, sizeof(four));
        cuMemAllocHost(reinterpret_cast<void**>(&pinned), sizeof(four));
    }
    void TearDown() override { cuCtxPopCurrent(nullptr); }

    void upload(CUstream stream) { cuMemcpyHtoDAsync(memory, &rising, sizeof(four), stream); }

    four download(CUstream stream) {
        cuMemcpyDtoHAsync(pinned, memory, sizeof(four), stream);
        cuStreamSynchronize(stream);
        return *pinned;
    }

    four run(const char* name, int argument, unsigned shared = sizeof(four)) {
        nvrtcProgram program = nullptr;
        std::size_t size = 0;
        nvrtcCreateProgram(&program, source, "", 0, nullptr, nullptr);
        nvrtcCompileProgram(program, 1, std::array{"-DHALF=2"}.data());
        nvrtcGetCUBINSize(program, &size);
        std::string image(size, '\0');
        nvrtcGetCUBIN(program, image.data());
        nvrtcDestroyProgram(&program);

        CUmodule loaded = nullptr;
        CUfunction kernel = nullptr;
        cuModuleLoadData(&loaded, image.data());
        cuModuleGetFunction(&kernel, loaded, name);
        std::array<void*, 2> arguments{&memory, &argument};
        upload(first);
        cuLaunchKernel(kernel, 1, 1, 1, 4, 1, 1, shared, first, arguments.data(), nullptr);
        return download(first);
    }

    CUcontext context = nullptr;
    CUstream first = nullptr;
    CUstream second = nullptr;
    CUevent event = nullptr;
    CUdeviceptr memory = 0;
    four* pinned = nullptr;
};

TEST_F(Emulator, AStreamSeesAnothersWorkOnlyAfterWaitingForItsEvent) {
    upload(first);
    cuEventRecord(event, first);
    EXPECT_EQ(download(second), unset);
    cuStreamWaitEvent(second, event, 0);
    EXPECT_EQ(download(second), rising);
}

TEST_F(Emulator, AnEventStandsForTheWorkBeforeItsRecording) {
    cuEventRecord(event, first);
    upload(first);
    cuStreamWaitEvent(second, event, 0);
    cuEventRecord(event, first);
    EXPECT_EQ(download(second), unset);
    EXPECT_EQ(cuEventQuery(event), CUDA_ERROR_NOT_READY);
}

TEST_F(Emulator, OnlyABlockingStreamTakesTurnsWithTheNullStream) {
    CUstream blocking = nullptr;
    cuStreamCreate(&blocking, CU_STREAM_DEFAULT);
    upload(nullptr);
    EXPECT_EQ(download(first), unset);
    EXPECT_EQ(download(blocking), rising);
    cuMemsetD8Async(memory, 0, sizeof(four), blocking);
    EXPECT_EQ(download(nullptr), four{});
}

TEST_F(Emulator, OnlyAPlainUploadReadsItsSourceAtTheCall) {
    four pageable = rising;
    cuMemcpyHtoD(memory, &pageable, sizeof(four));
    pageable = {};
    EXPECT_EQ(download(nullptr), rising);
    for (four* source_values : {&pageable, pinned}) {
        *source_values = rising;
        cuMemcpyHtoDAsync(memory, source_values, sizeof(four), first);
        *source_values = {};
        EXPECT_EQ(download(first), four{});
    }
}

TEST_F(Emulator, APlainUploadOfPageableMemoryNeedNotHaveArrived) {
    cuMemcpyHtoD(memory, &rising, sizeof(four));
    EXPECT_EQ(download(first), unset);
    four found{};
    cuMemcpyDtoH(&found, memory, sizeof(four));
    EXPECT_EQ(found, rising);
}

TEST_F(Emulator, AKernelNeedsItsBarrier) {
    EXPECT_EQ(run("reverse", 1), (four{4, 3, 2, 1}));
    EXPECT_NE(run("reverse", 0), (four{4, 3, 2, 1}));
}

TEST_F(Emulator, AKernelMayNotOverrunSharedMemoryOrMisalignAnAccess) {
    EXPECT_EQ(run("pair", 2), (four{1, 2, 1, 2}));
    EXPECT_DEATH(run("pair", 1), "");
    EXPECT_DEATH(run("reverse", 1, 8), "past its shared memory");
}

TEST_F(Emulator, TheHostMayNotTouchDeviceMemoryOrFreeItInUse) {
    EXPECT_DEATH(*reinterpret_cast<volatile int*>(memory) = 1, "");
    EXPECT_DEATH(cuMemcpyHtoDAsync(memory + 4, &rising, sizeof(four), first), "past the end");
    upload(first);
    EXPECT_DEATH(cuMemFree(memory), "unfinished work");
}

TEST_F(Emulator, ACallInTheWrongContextFails) {
    CUcontext other = nullptr;
    cuCtxPopCurrent(nullptr);
    EXPECT_DEATH(upload(first), "no context");
    cuDevicePrimaryCtxRetain(&other, 1);
    cuCtxPushCurrent(other);
    EXPECT_DEATH(upload(nullptr), "memory belongs to another context");
    EXPECT_DEATH(cuStreamSynchronize(first), "stream belongs to another context");
    EXPECT_DEATH(cuEventRecord(event, nullptr), "event belongs to another context");
}

}  // namespace
