#include "io/site/address.h"

#include <uriparser/Uri.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <memory_resource>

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

void append_escaped(unsigned char c, std::string_view kept, std::string& url) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  if ((c < 0x80 && std::isalnum(c) != 0) || kept.find(static_cast<char>(c)) != std::string_view::npos) {
    url += static_cast<char>(c);
  } else {
    url += {'%', kDigits[c / 16], kDigits[c % 16]};
  }
}

bool starts_with_escape(std::string_view text) {
  return text.size() > 2 && text[0] == '%' && std::isxdigit(static_cast<unsigned char>(text[1])) != 0 &&
         std::isxdigit(static_cast<unsigned char>(text[2])) != 0;
}

std::string origin_of(const UriUriA& uri) {
  const std::string scheme = lower_case(unescaped(uri.scheme));
  const std::string host = lower_case(unescaped(uri.hostText));
  if (host.empty() && scheme != "file") return "";
  const std::string port = unescaped(uri.portText);
  const bool is_usual = (scheme == "http" && port == "80") || (scheme == "https" && port == "443");
  return (scheme == "https" ? "http" : scheme) + "://" + host + ":" + (is_usual ? "" : port);
}

}  // namespace

std::string strict_url(std::string_view href) {
  const auto is_dropped_at_ends = [](unsigned char c) { return c <= ' '; };
  while (!href.empty() && is_dropped_at_ends(href.front())) href.remove_prefix(1);
  while (!href.empty() && is_dropped_at_ends(href.back())) href.remove_suffix(1);
  std::string text(href);
  std::erase_if(text, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
  std::replace(text.begin(), std::ranges::find(text, '?'), '\\', '/');

  const std::size_t first_mark = text.find_first_of(":/?");
  const bool has_colon = first_mark != std::string::npos && text[first_mark] == ':';
  const bool has_scheme = has_colon && std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
                          std::all_of(text.data(), &text[first_mark], [](unsigned char c) {
                            return std::isalnum(c) != 0 || c == '+' || c == '-' || c == '.';
                          });
  // Brackets may stand only in the host.
  const std::size_t slashes = has_scheme ? first_mark + 1 : 0;
  const std::size_t host_end =
      text.compare(slashes, 2, "//") == 0 ? text.find_first_of("/?", slashes + 2) : 0;

  std::string url = has_colon && !has_scheme ? "./" : "";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_kept = starts_with_escape(std::string_view(text).substr(i)) ||
                         (i < host_end && (text[i] == '[' || text[i] == ']'));
    append_escaped(text[i], is_kept ? "%[]" : "/.-_~:?@!$&'()*+,;=", url);
  }
  return url;
}

std::string escaped_path(std::string_view path) {
  std::string url;
  for (const char c : path) append_escaped(c, "/.-_~", url);
  return url;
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

}  // namespace pr_gpu
