#include "io/site/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory_resource>
#include <unordered_map>

#include "io/bytes/input_file.h"
#include "io/bytes/unpack.h"
#include "io/fields.h"
#include "io/formats/formats.h"
#include "io/site/address.h"
#include "io/site/decoding.h"
#include "io/site/page.h"
#include "pr_gpu/error.h"
#include "support/parallel.h"
#include "support/text.h"

namespace pr_gpu {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kPagesPerTask = 32;

// Where the site's folder is.
struct SiteRoot {
  std::string url;  // ends in a slash
  Address address;
  bool is_on_disk;  // since no URL was given
};

SiteRoot root_of(const Site& site, const std::string& base_url) {
  std::string url =
      base_url.empty() ? escaped_path(fs::canonical(site.folder()).string()) + '/' : strict_url(base_url);
  if (url.starts_with('/')) url = (url.starts_with("//") ? "http:" : "file://") + url;
  // The address of its front page will do, and so will the folder's without the last slash.
  if (const std::optional<Address> given = url_library().address_of(url, "");
      given && !url.ends_with('/') && !is_named_like_a_page(given->path.back()))
    url += '/';
  const std::optional<std::string> folder = url_library().joined_url(url, ".");
  std::optional<Address> address = url_library().address_of(url, ".");
  if (!folder || !address || address->origin.empty() || holds_any(base_url, "?#")) {
    throw UsageError(
        "--base-url must be the folder's address, such as https://example.org/docs/ or /docs/, not " +
        excerpt(base_url));
  }
  address->path.pop_back();
  return {*folder, *address, base_url.empty()};
}

// What may become of a link.
enum class Fate { kEdge, kOtherFile, kBroken, kOutside, kNofollow, kNoLink };

struct LinkTally {
  std::array<std::uint64_t, 6> counts{};
  std::string first_broken;

  std::uint64_t& operator[](Fate fate) { return counts[static_cast<int>(fate)]; }
};

// For one thread.
class PageReader {
 public:
  PageReader(const Site& site, const SiteRoot& root, bool takes_nofollow)
      : site_(site), root_(root), takes_nofollow_(takes_nofollow) {}

  void read(std::uint32_t page, std::string_view text, EdgeBatch& edges, LinkTally& tally) {
    const std::string& label = site_.pages()[page];
    const PageLinks found = links_in(text);
    std::string base = root_.url + escaped_path(label);
    if (found.base) {
      const std::string_view href = decoder_.decoded(*found.base, found.charset);
      base =
          url_library().joined_url(base, reference_of(href.substr(0, href.find('#')), base)).value_or(base);
    }
    move_to(std::move(base));

    for (const PageLinks::Link& link : found.links) {
      std::string_view href = decoder_.decoded(link.href, found.charset);
      const std::size_t fragment = href.find('#');
      href = href.substr(0, fragment);
      auto [fate, target] = end_of(href);
      if (fate == Fate::kEdge && target == page && fragment != std::string::npos) continue;
      if (fate == Fate::kEdge && (link.is_nofollow || found.is_nofollow) && !takes_nofollow_)
        fate = Fate::kNofollow;
      if (fate == Fate::kEdge) edges.add(label, site_.pages()[target]);
      if (tally[fate]++ == 0 && fate == Fate::kBroken)
        tally.first_broken = fmt::format("{} in {}", excerpt(href), excerpt(label));
    }
  }

 private:
  struct End {
    Fate fate;
    std::uint32_t page = 0;
  };

  // Those that are known, by their hrefs. All is freed at once.
  struct Ends {
    std::pmr::monotonic_buffer_resource arena;
    std::pmr::unordered_map<std::string_view, End> of_href{&arena};
  };

  void move_to(std::string base) {
    constexpr std::size_t kMostKept = 1 << 14;
    const auto folder_of = [](std::string_view url) { return url.substr(0, url.rfind('/', url.find('?'))); };
    if (folder_of(base) != folder_of(base_) || from_folder_->of_href.size() > kMostKept)
      from_folder_ = std::make_unique<Ends>();
    from_page_ = std::make_unique<Ends>();
    base_ = std::move(base);
  }

  // Pages in one folder share most of their links, and only one without a path depends on the page.
  End end_of(std::string_view href) {
    const bool has_path = !href.empty() && href[0] != '?' && static_cast<unsigned char>(href[0]) > ' ';
    Ends& ends = has_path ? *from_folder_ : *from_page_;
    if (const auto known = ends.of_href.find(href); known != ends.of_href.end()) return known->second;
    auto* const copy = static_cast<char*>(ends.arena.allocate(href.size() + 1, 1));
    return ends.of_href[{copy, href.copy(copy, href.size())}] = look_up(href);
  }

  // On a disk, the folder stands for the server's root.
  std::string reference_of(std::string_view href, std::string_view base) const {
    std::string url = strict_url(href);
    if (!root_.is_on_disk || !url.starts_with('/') || url.starts_with("//") || !base.starts_with("file:"))
      return url;
    const std::string top = "file:///";
    return root_.url + url_library().joined_url(top, url).value_or(top).substr(top.size());
  }

  End look_up(std::string_view href) const {
    std::optional<Address> address = url_library().address_of(base_, reference_of(href, base_));
    if (!address) return {Fate::kBroken};
    if (address->origin.empty()) return {Fate::kNoLink};
    const std::vector<std::string>& top = root_.address.path;
    if (address->path == top) address->path.emplace_back();
    if (address->origin != root_.address.origin || address->path.size() <= top.size() ||
        !std::equal(top.begin(), top.end(), address->path.begin()))
      return {Fate::kOutside};
    const Site::Entry entry = site_.find(std::span(address->path).subspan(top.size()), address->query);
    if (entry.kind == Site::Kind::kPage) return {Fate::kEdge, entry.index};
    return {entry.kind == Site::Kind::kOtherFile ? Fate::kOtherFile : Fate::kBroken};
  }

  const Site& site_;
  const SiteRoot& root_;
  bool takes_nofollow_;
  AttributeDecoder decoder_;
  std::string base_;
  std::unique_ptr<Ends> from_folder_ = std::make_unique<Ends>();
  std::unique_ptr<Ends> from_page_;
};

std::string_view whole_page(Source& source, std::size_t longest) {
  std::string_view text = source.peek(1);
  for (std::size_t size = 0; size < text.size() && text.size() <= longest;) {
    size = text.size();
    text = source.peek(std::min(2 * size, longest + 1));
  }
  if (text.size() <= longest) return text;
  throw Error(fmt::format("{} is longer than the limit of {} for a page; move it out of the folder",
                          source.name(), byte_size(longest)));
}

void report_links(std::span<LinkTally> tallies, Reading& reading) {
  LinkTally all;
  for (LinkTally& tally : tallies) {
    if (all.first_broken.empty()) all.first_broken = tally.first_broken;
    std::ranges::transform(all.counts, tally.counts, all.counts.begin(), std::plus());
  }
  std::vector<std::string>& notes = reading.report.notes;
  const bool may_lie_deeper = all[Fate::kEdge] < all[Fate::kBroken] && reading.options().base_url.empty();
  notes.push_back(
      counted(all[Fate::kBroken], "broken link") +
      (all.first_broken.empty()
           ? ""
           : " (such as " + all.first_broken +
                 (may_lie_deeper ? "; give --base-url if the site is served below its host's root)" : ")")));
  const bool needs_address = all[Fate::kEdge] < all[Fate::kOutside] && reading.options().base_url.empty();
  notes.push_back(counted(all[Fate::kOutside], "outside link") +
                  (needs_address ? " (give --base-url if the site links to itself by its address)" : ""));
  reading.note(all[Fate::kOtherFile], "link", " to other files");
  reading.note(all[Fate::kNofollow], "nofollow link", " dropped");
}

}  // namespace

void read_site(const Site& site, Reading& reading) {
  const ReadOptions& options = reading.options();
  settle_format("html", reading);
  if (!options.members.empty() || options.skip)
    throw UsageError("a site is read whole; leave out --member and --skip");
  const SiteRoot root = root_of(site, options.base_url);
  const std::vector<std::string>& pages = site.pages();
  if (pages.empty())
    throw Error(reading.report.name + " holds no HTML pages; give the folder of the site as it was built");

  const std::size_t longest = long_lines().longest;
  std::vector<LinkTally> tallies(ceil_div(pages.size(), kPagesPerTask));
  PerThread<std::optional<PageReader>> readers;
  parallel_for(tallies.size(), [&](std::size_t task) {
    std::optional<PageReader>& own = readers.local();
    PageReader& reader = own ? *own : own.emplace(site, root, options.takes_nofollow);
    EdgeBatch edges;
    NodeBatch nodes;
    for (std::size_t page = task * kPagesPerTask; page < std::min((task + 1) * kPagesPerTask, pages.size());
         ++page) {
      nodes.add(pages[page]);
      Source file = open_file(site.file_of(pages[page]));
      unpack(file, "",
             [&](Source& text) { reader.read(page, whole_page(text, longest), edges, tallies[task]); });
    }
    reading.collect(task, edges);
    reading.collect(task, nodes);
  });
  reading.note(pages.size(), "page");
  report_links(tallies, reading);
}

}  // namespace pr_gpu
