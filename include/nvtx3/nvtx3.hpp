// NVTX's C++ interface. With no profiler to tell, its objects accept their arguments and keep only
// what a program can read back.
#pragma once

#include <string>

#include "nvToolsExt.h"

#define NVTX3_CPP_VERSION_MAJOR 1
#define NVTX3_CPP_VERSION_MINOR 0
#define NVTX3_CPP_DEFINITIONS_V1_0

namespace nvtx3 {
inline namespace v1 {

struct domain {
  struct global {};

  template <class Domain = global>
  static const domain& get() noexcept {
    static const domain instance{};
    return instance;
  }

  operator nvtxDomainHandle_t() const noexcept { return nullptr; }
};

struct rgb {
  constexpr rgb(uint8_t r, uint8_t g, uint8_t b) noexcept : red(r), green(g), blue(b) {}
  uint8_t red, green, blue;
};

struct argb : rgb {
  constexpr argb(uint8_t a, uint8_t r, uint8_t g, uint8_t b) noexcept : rgb(r, g, b), alpha(a) {}
  uint8_t alpha;
};

class color {
 public:
  constexpr color(uint32_t value) noexcept : value_(value) {}
  constexpr color(argb c) noexcept
      : value_(uint32_t(c.alpha) << 24 | uint32_t(c.red) << 16 | uint32_t(c.green) << 8 | c.blue) {}
  constexpr color(rgb c) noexcept : color(argb(255, c.red, c.green, c.blue)) {}
  constexpr uint32_t get_value() const noexcept { return value_; }

 private:
  uint32_t value_;
};

class category {
 public:
  using id_type = uint32_t;
  constexpr explicit category(id_type id) noexcept : id_(id) {}
  constexpr id_type get_id() const noexcept { return id_; }

 private:
  id_type id_;
};

template <class Domain = domain::global>
struct named_category_in : category {
  template <class Text>
  named_category_in(id_type id, const Text&) noexcept : category(id) {}

  template <class Category>
  static const named_category_in& get() noexcept {
    static const named_category_in instance(Category::id, 0);
    return instance;
  }
};

template <class Domain = domain::global>
struct registered_string_in {
  template <class Text>
  explicit registered_string_in(const Text&) noexcept {}

  template <class Message>
  static const registered_string_in& get() noexcept {
    static const registered_string_in instance(0);
    return instance;
  }

  nvtxStringHandle_t get_handle() const noexcept { return nullptr; }
};

struct message {
  template <class Text>
  constexpr message(const Text&) noexcept {}
};

struct payload {
  template <class Number>
  constexpr explicit payload(Number) noexcept {}
};

class event_attributes {
 public:
  template <class... Attributes>
  constexpr explicit event_attributes(const Attributes&...) noexcept {}
  constexpr event_attributes() noexcept {}
  constexpr const nvtxEventAttributes_t* get() const noexcept { return &attributes_; }

 private:
  nvtxEventAttributes_t attributes_{};
};

template <class Domain = domain::global>
struct scoped_range_in {
  template <class... Attributes>
  explicit scoped_range_in(const Attributes&...) noexcept {}
  scoped_range_in(const scoped_range_in&) = delete;
  ~scoped_range_in() noexcept {}  // Or a range would be warned of as an unused variable.
};

template <class Domain = domain::global>
struct unique_range_in {
  template <class... Attributes>
  explicit unique_range_in(const Attributes&...) noexcept {}
  unique_range_in(unique_range_in&&) = default;
  unique_range_in& operator=(unique_range_in&&) = default;
  ~unique_range_in() noexcept {}
};

struct range_handle {
  constexpr range_handle() noexcept {}
  constexpr range_handle(decltype(nullptr)) noexcept {}
  constexpr explicit operator bool() const noexcept { return false; }
  constexpr nvtxRangeId_t get_value() const noexcept { return 0; }
};

using named_category = named_category_in<>;
using registered_string = registered_string_in<>;
using scoped_range = scoped_range_in<>;
using unique_range = unique_range_in<>;

template <class Domain = domain::global, class... Attributes>
range_handle start_range_in(const Attributes&...) noexcept {
  return {};
}

template <class... Attributes>
range_handle start_range(const Attributes&...) noexcept {
  return {};
}

template <class Domain = domain::global>
void end_range_in(range_handle) noexcept {}

inline void end_range(range_handle) noexcept {}

template <class Domain = domain::global, class... Attributes>
void mark_in(const Attributes&...) noexcept {}

template <class... Attributes>
void mark(const Attributes&...) noexcept {}

}  // namespace v1
}  // namespace nvtx3

#define NVTX3_FUNC_RANGE_IN(Domain) const ::nvtx3::scoped_range_in<Domain> __smeltFunctionRange{};
#define NVTX3_FUNC_RANGE_IF_IN(Domain, condition) \
  const ::nvtx3::scoped_range_in<Domain> __smeltFunctionRange{static_cast<bool>(condition)};
#define NVTX3_FUNC_RANGE() NVTX3_FUNC_RANGE_IN(::nvtx3::domain::global)
#define NVTX3_FUNC_RANGE_IF(condition) NVTX3_FUNC_RANGE_IF_IN(::nvtx3::domain::global, condition)
