#include "cuda/compiler.hpp"

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "cuda/shared_library.hpp"

namespace brushfire::detail::cuda {
namespace {

namespace fs = std::filesystem;

struct Nvrtc {
  SharedLibrary library;

  int (*get_version)(int* major, int* minor) = library.find_symbol("nvrtcVersion");
  int (*create_program)(void** program, const char* source, const char* name, int header_count,
                        const char* const* headers, const char* const* header_names) =
      library.find_symbol("nvrtcCreateProgram");
  int (*compile_program)(void* program, int option_count,
                         const char* const* options) = library.find_symbol("nvrtcCompileProgram");
  int (*get_log_size)(void* program,
                      std::size_t* size) = library.find_symbol("nvrtcGetProgramLogSize");
  int (*get_log)(void* program, char* log) = library.find_symbol("nvrtcGetProgramLog");
  int (*get_cubin_size)(void* program,
                        std::size_t* size) = library.find_symbol("nvrtcGetCUBINSize");
  int (*get_cubin)(void* program, char* cubin) = library.find_symbol("nvrtcGetCUBIN");
  int (*destroy_program)(void** program) = library.find_symbol("nvrtcDestroyProgram");
};

// NVRTC 13 needs a driver of CUDA 13, and a compute capability of at least 7.5.
const Nvrtc& get_nvrtc(int architecture, int driver_version) {
  if (architecture < 75 || driver_version < 13000) {
    static const Nvrtc nvrtc = {
        {{"libnvrtc.so.12"},
         "NVRTC 12, from the CUDA toolkit or the Python package nvidia-cuda-nvrtc-cu12"}};
    return nvrtc;
  }
  static const Nvrtc nvrtc = {
      {{"libnvrtc.so.13", "libnvrtc.so.12"},
       "NVRTC, from the CUDA toolkit or the Python package nvidia-cuda-nvrtc"}};
  return nvrtc;
}

struct Header {
  const char* name;
  const char* text;
};

// NVRTC has no standard library, so the first two are stubs.
constexpr Header kHeaders[] = {
    {"cstddef",
     "#pragma once\nnamespace std { using size_t = unsigned long; using ptrdiff_t = long; }"},
    {"cstdint",
     "#pragma once\nnamespace std { using int8_t = signed char; using uint8_t = unsigned char; "
     "using int16_t = short; "
     "using uint16_t = unsigned short; using int32_t = int; using uint32_t = unsigned; using "
     "int64_t = long; using uint64_t = unsigned long; }"},
#include "device_headers.inc"
};

std::string run_nvrtc(const Nvrtc& nvrtc, const std::string& source,
                      const std::string& architecture_option) {
  std::vector<const char*> texts;
  std::vector<const char*> names;
  for (const Header& header : kHeaders) {
    texts.push_back(header.text);
    names.push_back(header.name);
  }
  // A fused multiply-add rounds differently from the CPU engines.
  const std::array options = {"--std=c++20", "--fmad=false", "--device-as-default-execution-space",
                              architecture_option.c_str()};
  void* program = nullptr;
  const bool has_compiled =
      nvrtc.create_program(&program, source.c_str(), "kernel.cu", static_cast<int>(texts.size()),
                           texts.data(), names.data()) == 0 &&
      nvrtc.compile_program(program, options.size(), options.data()) == 0;
  std::size_t size = 0;
  (has_compiled ? nvrtc.get_cubin_size : nvrtc.get_log_size)(program, &size);
  std::string output(size, '\0');
  (has_compiled ? nvrtc.get_cubin : nvrtc.get_log)(program, output.data());
  nvrtc.destroy_program(&program);
  if (!has_compiled)
    throw_error(ErrorCode::unavailable, "{}: NVRTC failed with {}: {}", Option{"device", "cuda"},
                architecture_option, output.c_str());
  return output;
}

std::optional<fs::path> find_cache_directory() {
  if (const char* cache_home = std::getenv("XDG_CACHE_HOME");
      cache_home != nullptr && *cache_home == '/')
    return fs::path(cache_home) / "brushfire";
  if (const char* home = std::getenv("HOME"); home != nullptr && *home == '/')
    return fs::path(home) / ".cache/brushfire";
  return std::nullopt;
}

std::string format_hash(std::string_view bytes) {
  return std::format("{:016x}", std::hash<std::string_view>()(bytes));
}

// A file holds the hash of a module and then the module. Any failure counts as a cache miss.
std::optional<std::string> read_cached_module(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string hash;
  std::getline(file, hash);
  std::string module(std::istreambuf_iterator<char>(file), {});
  return hash == format_hash(module) ? std::optional(std::move(module)) : std::nullopt;
}

void write_cached_module(const fs::path& path, std::string_view module) {
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  const fs::path temporary_path = std::format("{}.{}", path.string(), getpid());
  std::ofstream(temporary_path, std::ios::binary) << format_hash(module) << '\n' << module;
  fs::rename(temporary_path, path, ignored);
}

}  // namespace

std::string compile_kernel(std::string_view kernel_type, int thread_count, int architecture,
                           int driver_version) {
  const Nvrtc& nvrtc = get_nvrtc(architecture, driver_version);
  const std::string source = std::format(R"(#include "cuda/kernels/array_kernels.hpp"
using namespace brushfire::detail;
using namespace brushfire::detail::cuda;
using Kernel = {};
BRUSHFIRE_KERNEL({}) {}(const Kernel::Parameters parameters) {{ Kernel::run(parameters); }}
)",
                                         kernel_type, thread_count, kEntryPoint);
  const std::string architecture_option = std::format("--gpu-architecture=sm_{}", architecture);
  const std::optional<fs::path> directory = find_cache_directory();
  if (!directory) return run_nvrtc(nvrtc, source, architecture_option);

  int major = 0;
  int minor = 0;
  nvrtc.get_version(&major, &minor);
  std::string inputs = source;
  for (const Header& header : kHeaders) inputs += header.text;
  const fs::path path = *directory / std::format("nvrtc{}.{}-sm{}-{}.cubin", major, minor,
                                                 architecture, format_hash(inputs));
  if (std::optional<std::string> module = read_cached_module(path)) return *std::move(module);
  std::string module = run_nvrtc(nvrtc, source, architecture_option);
  write_cached_module(path, module);
  return module;
}

std::string_view get_type_name(DType dtype) {
  constexpr std::array<std::string_view, 11> kNames = {
      "bool",          "std::int8_t",  "std::uint8_t",  "std::int16_t",
      "std::uint16_t", "std::int32_t", "std::uint32_t", "std::int64_t",
      "std::uint64_t", "float",        "double"};
  return kNames.at(std::to_underlying(dtype));
}

}  // namespace brushfire::detail::cuda
