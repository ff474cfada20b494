# shellcheck shell=bash
# Sourced by the other scripts. Installs what is missing under ~/.cache/skelseg, and puts it on PATH.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache="${XDG_CACHE_HOME:-$HOME/.cache}/skelseg"
wasm=wasm32-unknown-unknown
rust_version=$(grep '^rust-version' Cargo.toml | cut -d '"' -f 2)
node_version=26
bindgen_version=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | tail -n 1 | cut -d '"' -f 2)
export PATH="$cache/wasm-bindgen-$bindgen_version/bin:$cache/conda/bin:$PATH"

has() { command -v "$1" >/dev/null; }

fail() {
  echo "error: $*" >&2
  exit 1
}

from_conda_forge() {
  local conda action=create
  conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  [ -d "$cache/conda/conda-meta" ] && action=install
  "$conda" "$action" --yes --quiet --prefix "$cache/conda" --override-channels --channel conda-forge "$@"
}

from_debian() {
  local sudo=()
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  has apt-get && "${sudo[@]}" apt-get update -qq && "${sudo[@]}" apt-get install -y -qq "$@"
}

is_at_least() { printf '%s\n' "$2" "$1" | sort -V -C; }

rust_is_ready() {
  has rustc && is_at_least "$(rustc --version | cut -d ' ' -f 2)" "$rust_version" &&
    [ -d "$(rustc --print sysroot)/lib/rustlib/$wasm" ]
}

set_up_build() {
  rust_is_ready || { has rustup && rustup target add "$wasm" && rust_is_ready; } ||
    from_conda_forge "rust=$rust_version" "rust-std-$wasm=$rust_version" ||
    fail "install Rust $rust_version or later with rustup, and run this again"
  hash -r
  has trunk || from_conda_forge trunk=0.21.14 || cargo install --locked --root "$cache/conda" trunk@0.21.14
  has wasm-opt || from_conda_forge binaryen=121 || cargo install --locked --root "$cache/conda" wasm-opt
  # It must be the very version that the code is compiled with.
  [ -x "$cache/wasm-bindgen-$bindgen_version/bin/wasm-bindgen" ] ||
    cargo install --locked --root "$cache/wasm-bindgen-$bindgen_version" "wasm-bindgen-cli@$bindgen_version"
}

set_up_tests() {
  { cargo fmt --version && cargo clippy --version; } >/dev/null || rustup component add rustfmt clippy
  { has npm && is_at_least "$(node --print process.versions.node)" "$node_version"; } ||
    from_conda_forge "nodejs>=$node_version" || fail "install Node.js $node_version or later"
  hash -r
  has shellcheck || from_conda_forge shellcheck || from_debian shellcheck || fail "install ShellCheck"
  { has chromium && has chromedriver; } || from_debian chromium chromium-driver ||
    fail "put chromium and chromedriver on PATH"
  has firefox-esr || from_debian firefox-esr || fail "put Firefox on PATH as firefox-esr"
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund
}

# For the tests and the benchmark. PyPI's PyTorch brings gigabytes of CUDA on Linux, so conda-forge's is preferred.
set_up_python() {
  local home="$cache/python" pins=tests/python/requirements.txt conda
  if ! cmp -s "$pins" "$home/pins"; then
    rm -rf "$home"
    if conda=$(command -v micromamba || command -v mamba || command -v conda); then
      "$conda" create --yes --quiet --prefix "$home" --override-channels --channel conda-forge \
        pip "$(sed -n 's/^torch==/pytorch-cpu=/p' "$pins")" || fail "conda-forge did not give PyTorch"
    else
      python3 -m venv "$home" || { from_debian python3-venv && python3 -m venv "$home"; } ||
        fail "install Python 3.11 or later"
    fi
    "$home/bin/python" -m pip install --quiet --requirement "$pins"
    cp "$pins" "$home/pins"
  fi
  # Not put on PATH, where its libraries' programs would hide the system's.
  export python="$home/bin/python"
}
