#pragma once

/// A test double of the OpenCL driver. Linked into a test, or named in LD_PRELOAD, it stands before the real driver,
/// presents that one's device as a GPU named "Faulty GPU", and injects the fault named here or, to begin with, in
/// KFFT_TEST_FAULT:
///
///   no-driver       no platform is listed
///   build           building a program fails
///   slow-build      building a program says so on stderr, and takes two seconds longer
///   allocation      creating a buffer fails
///   wrong-results   one value of each readback is wrong
///   lost            every command fails, at once
///   lost-silently   commands are taken, and fail when waited for
///   lost-after=N    as lost, once N kernels have been launched
///   four-cards      the first four devices are one with OpenCL 1.1, one with no local memory, an integrated one, and a
///                   discrete one on which building fails. PoCL lists as many as POCL_DEVICES names
///   rude            loading and building set signal handlers, the rounding mode and the locale
///
/// Any other name is a healthy GPU.
extern "C" void kfft_test_set_fault(const char* name);

/// How many builds have begun, and how often the platforms were listed.
extern "C" int kfft_test_builds();
extern "C" int kfft_test_listings();
/// How many kernels have been launched since the fault was set.
extern "C" int kfft_test_launches();
