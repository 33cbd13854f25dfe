// The PostgreSQL server under the data directory, which listens on a Unix socket in a folder that only its
// owner can enter.
//
// Two file locks do the work that process ids cannot do after a kill -9 or a reboot. start.lock is held by
// whoever starts or stops the server. server.lock is inherited by every process of the server, so it is free
// exactly when all of them are gone.
#pragma once

#include <filesystem>
#include <string>

#include "db/connection.hpp"
#include "db/server_program.hpp"
#include "host/base/descriptor.hpp"

namespace zeroword {

class PrivateServer {
 public:
  // Makes its folder in `home`, and starts nothing.
  explicit PrivateServer(const std::filesystem::path& home);

  // Creates and starts the server where need be.
  Connection connect() const;
  // Where any process of this user finds it.
  std::string url() const;
  // False where it was not running.
  bool stop() const;

 private:
  std::filesystem::path inside(const std::string& name) const;
  std::string address() const;
  Descriptor open_file(const std::string& name, int flags) const;
  Descriptor wait_for_lock(const std::string& name) const;

  void start() const;
  void create(const Descriptor& start_lock, const Descriptor& log) const;
  void launch(const Descriptor& server_lock, const Descriptor& log) const;
  [[noreturn]] void fail(const std::string& action) const;

  std::filesystem::path path_;
  Descriptor directory_;
  Account account_;
};

}  // namespace zeroword
