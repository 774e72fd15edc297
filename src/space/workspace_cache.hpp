// Caches scratch memory between calls on a shared, constant object.
#pragma once

#include <atomic>
#include <memory>

namespace brushfire::detail {

struct CachedWorkspace {
  virtual ~CachedWorkspace() = default;
};

/// A lock-free cache of one workspace. While one call holds it, take_workspace() returns null to
/// other calls. A copy of the cache is empty.
class WorkspaceCache {
 public:
  WorkspaceCache() = default;
  WorkspaceCache(const WorkspaceCache& /*other*/) {}
  WorkspaceCache& operator=(const WorkspaceCache&) = delete;
  ~WorkspaceCache();

  std::unique_ptr<CachedWorkspace> take_workspace() const {
    return std::unique_ptr<CachedWorkspace>(workspace_.exchange(nullptr));
  }
  void store_workspace(std::unique_ptr<CachedWorkspace> workspace) const {
    workspace.reset(workspace_.exchange(workspace.release()));
  }

 private:
  mutable std::atomic<CachedWorkspace*> workspace_ = nullptr;
};

}  // namespace brushfire::detail
