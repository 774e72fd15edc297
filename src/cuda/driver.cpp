#include "cuda/driver.hpp"

namespace brushfire::detail::cuda {
namespace {

void check_with(const Driver& driver, int result, std::string_view operation) {
  if (result == 0) return;
  const char* description = nullptr;
  driver.get_error_string(result, &description);
  throw_error(ErrorCode::unavailable, "{}: cannot {}: {} (CUDA error {})", Option{"device", "cuda"},
              operation, description != nullptr ? description : "unknown error", result);
}

}  // namespace

const Driver& get_driver() {
  static const Driver driver = [] {
    const Driver loaded;
    check_with(loaded, loaded.initialize(0), "initialize the driver");
    return loaded;
  }();
  return driver;
}

void check_result(int result, std::string_view operation) {
  check_with(get_driver(), result, operation);
}

}  // namespace brushfire::detail::cuda
