// Every failure is an exception whose text is one sentence for the user.
#pragma once

#include <stdexcept>

namespace pr_gpu {

// Bad input, or a failure of I/O, memory or the device.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A setting that is out of range, or that contradicts another.
class UsageError : public Error {
 public:
  using Error::Error;
};

// A result that did not pass its check.
class CheckError : public Error {
 public:
  using Error::Error;
};

}  // namespace pr_gpu
