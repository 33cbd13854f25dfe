#include "server/rpc/call.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "host/base/unicode.hpp"
#include "host/number/flint_scope.hpp"

namespace zeroword::rpc {
namespace {

grpc::Status status_of(grpc::StatusCode code, std::string_view message) {
  // The message travels in a header of at most 8 KiB, in which a byte may take three. A character has up to
  // four bytes.
  constexpr std::size_t kLongest = 2000;
  return {code, shortened(message, message.size() <= kLongest ? kLongest : kLongest / 4)};
}

}  // namespace

grpc::Status answer(const Backend& backend, const std::function<void()>& work) {
  // gRPC starts and ends threads as calls come and go, and each would leave its FLINT caches behind.
  thread_local const FlintScope flint;
  try {
    work();
    return grpc::Status::OK;
  } catch (const InputError& error) {
    return status_of(grpc::INVALID_ARGUMENT, error.what());
  } catch (const NotFoundError& error) {
    return status_of(grpc::NOT_FOUND, error.what());
  } catch (const UnavailableError& error) {
    return status_of(grpc::UNAVAILABLE, error.what());
  } catch (const Interrupted& error) {
    if (backend.closing) return status_of(grpc::UNAVAILABLE, "the server is stopping");
    return status_of(grpc::CANCELLED, error.what());
  } catch (const TooManyJobs& error) {
    return status_of(grpc::RESOURCE_EXHAUSTED, error.what());
  } catch (const std::bad_alloc&) {
    return status_of(grpc::RESOURCE_EXHAUSTED, "out of memory");
  } catch (const std::exception& error) {
    return status_of(grpc::INTERNAL, error.what());
  }
}

grpc::Status answer_stoppably(const Backend& backend, const grpc::ServerContext& context,
                              const std::function<void(const std::stop_token&)>& work) {
  grpc::Status status = answer(backend, [&] {
    std::stop_source stop;
    const std::stop_callback on_shutdown(backend.stopping.get_token(), [&] { stop.request_stop(); });
    // gRPC's synchronous interface tells of a cancellation only when asked.
    const std::jthread lookout([&](const std::stop_token& done) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any sleeper;
      while (!done.stop_requested() && !context.IsCancelled()) {
        sleeper.wait_for(lock, done, std::chrono::milliseconds(100), [] { return false; });
      }
      stop.request_stop();
    });
    work(stop.get_token());
  });
  if (status.error_code() == grpc::CANCELLED && context.deadline() <= std::chrono::system_clock::now()) {
    return status_of(grpc::DEADLINE_EXCEEDED, "the deadline has passed");
  }
  return status;
}

}  // namespace zeroword::rpc
