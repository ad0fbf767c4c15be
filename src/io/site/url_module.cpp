#include <uriparser/Uri.h>

#include <array>
#include <memory_resource>

#include "io/site/address.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

// The library allocates each segment of each path, which would be most of the work without an arena.
class ResolvedUrl {
 public:
  ResolvedUrl(const std::string& base, const std::string& reference) {
    uriCompleteMemoryManager(&memory_, &backend_);
    UriUriA from;
    UriUriA step;
    is_valid_ = parse(base, from) && parse(reference, step) &&
                uriAddBaseUriExMmA(&uri_, &step, &from, URI_RESOLVE_STRICTLY, &memory_) == URI_SUCCESS &&
                // An escaped dot is a dot.
                (reference.find('%') == std::string::npos ||
                 uriNormalizeSyntaxExMmA(&uri_, URI_NORMALIZE_PATH, &memory_) == URI_SUCCESS);
  }

  // Null if it is malformed. It points into both texts.
  const UriUriA* get() const { return is_valid_ ? &uri_ : nullptr; }

 private:
  static void* allocate(UriMemoryManager* manager, std::size_t bytes) {
    return static_cast<std::pmr::memory_resource*>(manager->userData)->allocate(bytes);
  }
  bool parse(const std::string& text, UriUriA& uri) {
    return uriParseSingleUriExMmA(&uri, text.data(), text.data() + text.size(), nullptr, &memory_) ==
           URI_SUCCESS;
  }

  std::array<std::byte, 4096> room_;
  std::pmr::monotonic_buffer_resource arena_{room_.data(), room_.size()};
  UriMemoryManager backend_{allocate, nullptr, nullptr, nullptr, [](UriMemoryManager*, void*) {}, &arena_};
  UriMemoryManager memory_{};
  UriUriA uri_{};
  bool is_valid_;
};

std::string unescaped(const UriTextRangeA& range) {
  std::string text(range.first, range.afterLast);
  if (text.find('%') != std::string::npos) text.resize(uriUnescapeInPlaceA(text.data()) - text.data());
  return text;
}

std::string origin_of(const UriUriA& uri) {
  const std::string scheme = lower_case(unescaped(uri.scheme));
  const std::string host = lower_case(unescaped(uri.hostText));
  if (host.empty() && scheme != "file") return "";
  const std::string port = unescaped(uri.portText);
  const bool is_usual = (scheme == "http" && port == "80") || (scheme == "https" && port == "443");
  return (scheme == "https" ? "http" : scheme) + "://" + host + ":" + (is_usual ? "" : port);
}

std::optional<std::string> joined_url(const std::string& base, const std::string& reference) {
  const ResolvedUrl resolved(base, reference);
  int length = 0;
  if (uriToStringCharsRequiredA(resolved.get(), &length) != URI_SUCCESS) return std::nullopt;
  std::string url(length, '\0');
  uriToStringA(url.data(), resolved.get(), length + 1, nullptr);
  return url;
}

std::optional<Address> address_of(const std::string& base, const std::string& reference) {
  const ResolvedUrl resolved(base, reference);
  if (resolved.get() == nullptr) return std::nullopt;
  const UriUriA& uri = *resolved.get();
  Address address{origin_of(uri), {}, {}};
  address.path.reserve(16);
  for (const UriPathSegmentA* part = uri.pathHead; part != nullptr; part = part->next) {
    // As on a disk, two slashes are one.
    if (part->text.first != part->text.afterLast || part->next == nullptr)
      address.path.push_back(unescaped(part->text));
  }
  if (address.path.empty()) address.path.emplace_back();
  if (uri.query.first != nullptr) address.query = unescaped(uri.query);
  return address;
}

}  // namespace

extern "C" const UrlLibrary pr_gpu_url = {joined_url, address_of};

}  // namespace pr_gpu
