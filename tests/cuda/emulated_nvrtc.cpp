// The NVRTC functions that brushfire calls, implemented with the host compiler. If
// BRUSHFIRE_REAL_NVRTC names the real library, every program must compile with it too.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;

constexpr int kCompilationError = 6;

// The caller's strings outlive the program.
struct Program {
  const char* source;
  std::vector<const char*> headers;
  std::vector<const char*> header_names;
  std::string log{};
  std::string image{};
};

std::string read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

bool compile_for_device(const char* library_path, Program& program, int option_count,
                        const char* const* options) {
  void* library = dlopen(library_path, RTLD_NOW);
  if (library == nullptr) {
    program.log = dlerror();
    return false;
  }
  const auto call = [&]<class... Arguments>(const char* name, Arguments... arguments) {
    return reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name))(arguments...);
  };
  void* handle = nullptr;
  call("nvrtcCreateProgram", &handle, program.source, "kernel.cu",
       static_cast<int>(program.headers.size()), program.headers.data(),
       program.header_names.data());
  // The cache of NVRTC calls functions that the emulated driver lacks.
  std::vector<const char*> all_options(options, options + option_count);
  all_options.push_back("--no-cache");
  const bool has_compiled =
      call("nvrtcCompileProgram", handle, option_count + 1, all_options.data()) == 0;
  std::size_t size = 0;
  call("nvrtcGetProgramLogSize", handle, &size);
  program.log.resize(size);
  call("nvrtcGetProgramLog", handle, program.log.data());
  call("nvrtcDestroyProgram", &handle);
  return has_compiled;
}

bool compile_for_host(Program& program) {
  std::string directory_name = fs::temp_directory_path() / "brushfire-kernel-XXXXXX";
  const fs::path directory = mkdtemp(directory_name.data());
  for (std::size_t i = 0; i < program.headers.size(); ++i) {
    const fs::path path = directory / program.header_names[i];
    fs::create_directories(path.parent_path());
    std::ofstream(path) << program.headers[i];
  }
  std::ofstream(directory / "kernel.cpp") << program.source << R"(
extern "C" void run_block(const Kernel::Parameters* parameters, unsigned index, unsigned count) {
  host_block_index = index;
  host_block_count = count;
  run_kernel(*parameters);
})";
#ifdef __SANITIZE_ADDRESS__
  const std::string flags = "-O0 -fsanitize=address,undefined -fno-sanitize-recover=all";
#else
  const std::string flags = "-Og";
#endif
  const std::string command =
      "cd '" + directory_name +
      "' && '" HOST_COMPILER
      "' -std=c++20 -ffp-contract=off -fno-strict-aliasing -fno-gnu-unique " +
      flags + " -shared -fPIC -nostdinc -I. kernel.cpp -o kernel.so 2>log";
  const bool has_compiled =
      std::system(command.c_str()) == 0;  // NOLINT(bugprone-command-processor)
  program.log = read_file(directory / "log");
  const std::string object = read_file(directory / "kernel.so");
  const ssize_t size = std::ssize(object);
  program.image = std::string(reinterpret_cast<const char*>(&size), sizeof size) + object;
  fs::remove_all(directory);
  return has_compiled;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): NVRTC prescribes these names.
extern "C" {

int nvrtcVersion(int* major, int* minor) {
  // Kernels that were not checked with the real library are cached under another version.
  *major = 0;
  *minor = std::getenv("BRUSHFIRE_REAL_NVRTC") != nullptr ? 1 : 0;
  return 0;
}
int nvrtcCreateProgram(Program** program, const char* source, const char* /*name*/,
                       int header_count, const char* const* headers,
                       const char* const* header_names) {
  *program = new Program{
      source, {headers, headers + header_count}, {header_names, header_names + header_count}};
  return 0;
}
int nvrtcCompileProgram(Program* program, int option_count, const char* const* options) {
  const char* real_library = std::getenv("BRUSHFIRE_REAL_NVRTC");
  if (real_library != nullptr && !compile_for_device(real_library, *program, option_count, options))
    return kCompilationError;
  return compile_for_host(*program) ? 0 : kCompilationError;
}
int nvrtcGetProgramLogSize(Program* program, std::size_t* size) {
  *size = program->log.size() + 1;
  return 0;
}
int nvrtcGetProgramLog(Program* program, char* log) {
  std::memcpy(log, program->log.c_str(), program->log.size() + 1);
  return 0;
}
int nvrtcGetCUBINSize(Program* program, std::size_t* size) {
  *size = program->image.size();
  return 0;
}
int nvrtcGetCUBIN(Program* program, char* image) {
  program->image.copy(image, program->image.size());
  return 0;
}
int nvrtcDestroyProgram(Program** program) {
  delete *program;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
