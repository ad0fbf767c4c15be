# Shared by the scripts: installing Debian packages, and building. Sourced, not run.
# shellcheck shell=bash

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
header_packages=(libcxxopts-dev libfmt-dev libips4o-dev libxxhash-dev nlohmann-json3-dev)
library_packages=(libarchive-dev libbz2-dev libexpat1-dev libgumbo-dev liblzma-dev libzstd-dev nettle-dev zlib1g-dev)
# For sites and reports.
web_packages=(liburiparser-dev node-d3-force node-d3-selection)

# Installs those of the named packages that are missing. Elsewhere than on Debian and its kin, CMake names them.
install_packages() {
  command -v dpkg-query >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  quietly "${as_root[@]}" apt-get update
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
}

install_build_packages() {
  local tools=()
  command -v g++ >/dev/null || tools+=(g++)
  command -v cmake >/dev/null || tools+=(cmake)
  command -v make >/dev/null || tools+=(make)
  install_packages "${tools[@]}" "${header_packages[@]}" "${library_packages[@]}" "${web_packages[@]}"
}

# Shows a command's output only if it fails, and keeps it away from standard input and output.
quietly() {
  local output
  output=$("$@" </dev/null 2>&1) && return
  echo "$output" >&2
  return 1
}

# build FOLDER TARGET [CMAKE OPTION...]
build() {
  local folder=$1 target=$2
  shift 2
  mkdir -p "$folder"
  # The lock is for two runs in one pipeline.
  if (($# > 0)) || [[ ! -e $folder/Makefile && ! -e $folder/build.ninja ]]; then
    flock "$folder" cmake -S "$root" -B "$folder" "$@" || return
  fi
  flock "$folder" cmake --build "$folder" --target "$target" --parallel "$(nproc)"
}
