// What a page says of its links. All text is as the page spells it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace pr_gpu {

struct PageLinks {
  struct Link {
    std::string_view href;
    bool is_nofollow;
  };

  std::vector<Link> links;
  std::optional<std::string_view> base;
  std::string_view charset;  // empty if it declares none
  bool is_nofollow = false;  // all of it, by <meta name=robots>
};

// Those of <a>, <area>, <frame>, <iframe> and a <meta> that redirects.
PageLinks links_in(std::string_view page);

// For a file whose name does not tell.
bool starts_like_html(std::string_view start);

}  // namespace pr_gpu
