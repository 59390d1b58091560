# What `lint` puts in place of common headers that a C++ program includes and the machine lacks. Each
# has only what decides how the program's own code parses and where it goes on. Other missing names
# are read from the compiler's errors: see docs/trees.md.

# Searched before any stand-in is, if they exist.
folders: [/usr/local/cuda/include, /opt/rocm/include]

headers:
  - names: [glog/logging.h, absl/log/log.h, absl/log/check.h, folly/logging/xlog.h]
    text: |
      #ifndef RDMAXREF_LOGGING
      #define RDMAXREF_LOGGING
      #include <cerrno>
      #include <cstring>
      #include <iostream>
      #include <sstream>
      #include <string>
      #include <vector>
      namespace rdmaxref {
      struct Fatal { [[noreturn]] ~Fatal(); std::ostream &stream() noexcept; };
      template <class T> T &&not_null(T &&pointer) { if (pointer == nullptr) Fatal(); return static_cast<T &&>(pointer); }
      }
      namespace google { void InitGoogleLogging(const char *); }
      #define RDMAXREF_LOG_INFO std::clog
      #define RDMAXREF_LOG_DBG std::clog
      #define RDMAXREF_LOG_WARN std::clog
      #define RDMAXREF_LOG_WARNING std::clog
      #define RDMAXREF_LOG_ERR std::clog
      #define RDMAXREF_LOG_ERROR std::clog
      #define RDMAXREF_LOG_CRITICAL std::clog
      #define RDMAXREF_LOG_DFATAL std::clog
      #define RDMAXREF_LOG_FATAL ::rdmaxref::Fatal().stream()
      #define RDMAXREF_IF(condition) switch (0) default: if (!(condition)) ; else
      #define LOG(severity) RDMAXREF_LOG_##severity
      #define PLOG(severity) RDMAXREF_LOG_##severity
      #define DLOG(severity) RDMAXREF_LOG_##severity
      #define XLOG(severity, ...) RDMAXREF_LOG_##severity
      #define XLOGF(severity, ...) RDMAXREF_LOG_##severity
      #define LOG_EVERY_N(severity, n) RDMAXREF_LOG_##severity
      #define LOG_FIRST_N(severity, n) RDMAXREF_LOG_##severity
      #define LOG_IF(severity, condition) RDMAXREF_IF(condition) RDMAXREF_LOG_##severity
      #define PLOG_IF(severity, condition) RDMAXREF_IF(condition) RDMAXREF_LOG_##severity
      #define XLOGF_IF(severity, condition, ...) RDMAXREF_IF(condition) RDMAXREF_LOG_##severity
      #define VLOG(level) std::clog
      #define DVLOG(level) std::clog
      #define VLOG_IS_ON(level) (std::clog.good())
      #define CHECK(condition) RDMAXREF_IF(!(condition)) RDMAXREF_LOG_FATAL
      #define PCHECK(condition) CHECK(condition)
      #define DCHECK(condition) CHECK(condition)
      #define LOG_ASSERT(condition) CHECK(condition)
      #define CHECK_NOTNULL(pointer) ::rdmaxref::not_null(pointer)
      #define CHECK_EQ(a, b) CHECK((a) == (b))
      #define CHECK_NE(a, b) CHECK((a) != (b))
      #define CHECK_LT(a, b) CHECK((a) < (b))
      #define CHECK_LE(a, b) CHECK((a) <= (b))
      #define CHECK_GT(a, b) CHECK((a) > (b))
      #define CHECK_GE(a, b) CHECK((a) >= (b))
      #define DCHECK_EQ CHECK_EQ
      #define DCHECK_NE CHECK_NE
      #define DCHECK_LT CHECK_LT
      #define DCHECK_LE CHECK_LE
      #define DCHECK_GT CHECK_GT
      #define DCHECK_GE CHECK_GE
      #endif

  - names: [gflags/gflags.h, gflags/gflags_declare.h]
    text: |
      #ifndef RDMAXREF_FLAGS
      #define RDMAXREF_FLAGS
      #include <cstdint>
      #include <string>
      namespace gflags {
      unsigned ParseCommandLineFlags(int *, char ***, bool);
      template <class Flag, class Validator> bool RegisterFlagValidator(const Flag *, Validator);
      }
      namespace google { using namespace gflags; }
      #ifndef GFLAGS_NAMESPACE
      #define GFLAGS_NAMESPACE gflags
      #endif
      #define DECLARE_bool(name) extern bool FLAGS_##name
      #define DECLARE_int32(name) extern int32_t FLAGS_##name
      #define DECLARE_uint32(name) extern uint32_t FLAGS_##name
      #define DECLARE_int64(name) extern int64_t FLAGS_##name
      #define DECLARE_uint64(name) extern uint64_t FLAGS_##name
      #define DECLARE_double(name) extern double FLAGS_##name
      #define DECLARE_string(name) extern std::string FLAGS_##name
      #define DEFINE_bool(name, ...) DECLARE_bool(name)
      #define DEFINE_int32(name, ...) DECLARE_int32(name)
      #define DEFINE_uint32(name, ...) DECLARE_uint32(name)
      #define DEFINE_int64(name, ...) DECLARE_int64(name)
      #define DEFINE_uint64(name, ...) DECLARE_uint64(name)
      #define DEFINE_double(name, ...) DECLARE_double(name)
      #define DEFINE_string(name, ...) DECLARE_string(name)
      #define DEFINE_validator(name, validator) static_assert(true, "")
      #endif

  - names: [cuda_runtime.h, cuda_runtime_api.h, cuda.h]
    text: |
      #ifndef RDMAXREF_CUDA
      #define RDMAXREF_CUDA
      #include <stddef.h>
      #include <stdlib.h>
      #include <string.h>
      #ifndef __CUDA__
      #define __host__
      #define __device__
      #define __global__
      #define __forceinline__ inline
      #endif
      typedef int cudaError_t, CUresult, CUdevice;
      typedef unsigned long long CUdeviceptr;
      typedef struct CUstream_st *cudaStream_t, *CUstream;
      typedef struct CUevent_st *cudaEvent_t;
      enum { cudaSuccess, CUDA_SUCCESS = 0 };
      const char *cudaGetErrorString(cudaError_t);
      #endif

# For a file that counts on a missing header, or on an older library, to bring these.
standard_headers: |
  #if __has_include(<algorithm>) /* else the first error is to name one of the file's own */
  #include <algorithm>
  #include <array>
  #include <atomic>
  #include <chrono>
  #include <cmath>
  #include <condition_variable>
  #include <cstdint>
  #include <cstring>
  #include <deque>
  #include <functional>
  #include <iostream>
  #include <list>
  #include <map>
  #include <memory>
  #include <mutex>
  #include <set>
  #include <sstream>
  #include <stdexcept>
  #include <string>
  #include <thread>
  #include <unordered_map>
  #include <unordered_set>
  #include <vector>
  #endif

# Read before each .cu or .hip file, in place of what its compiler brings.
gpu_prelude: |
  #include <stddef.h>
  #define __host__ __attribute__((host))
  #define __device__ __attribute__((device))
  #define __global__ __attribute__((global))
  #define __shared__ __attribute__((shared))
  #define __constant__ __attribute__((constant))
  #define __managed__ __attribute__((device))
  #define __launch_bounds__(...)
  #define __forceinline__ inline
  #define __align__(n) __attribute__((aligned(n)))
  #if __has_include(<cuda_runtime.h>)
  #include <cuda_runtime.h>
  #endif
  #ifndef __VECTOR_TYPES_H__
  struct dim3 { unsigned x, y, z; __host__ __device__ dim3(unsigned = 1, unsigned = 1, unsigned = 1); };
  #endif
  extern const __device__ dim3 threadIdx, blockIdx, blockDim, gridDim;
  extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, void * = 0);
  extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);
  __device__ void __syncthreads();
  __device__ void __threadfence();
  __device__ void __threadfence_system();
