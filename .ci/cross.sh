# Building for another target. Source it from the repository's top, with $quick set or empty.

cross=$(realpath -m "${VOLLEY_CROSS:-target/cross}")
mkdir -p "$cross"
shopt -s inherit_errexit

# Whether Rust has this target's standard library, or rustup can add it.
has_std() {
  [ -d "$(rustc --print target-libdir --target "$1")" ] || rustup target add "$1" 2>/dev/null
}

# The source of the standard library, for a Rust that has no built one for the target.
std_source() {
  local prefix version=$(rustc --version | cut -d' ' -f2)
  for prefix in "$(rustc --print sysroot)" "$cross/rust-src"; do
    [ -d "$prefix/lib/rustlib/src/rust/library" ] && break
  done || need_conda "$prefix" --no-deps "rust-src=$version" >&2
  echo "$prefix/lib/rustlib/src/rust/library"
}

# `build TRIPLE [CARGO_FLAG...]` leaves its output in $cross/build/TRIPLE/release.
build() {
  local triple=$1
  shift
  local cargo=(cargo build --release --locked --target "$triple" --target-dir "$cross/build")
  if has_std "$triple"; then
    "${cargo[@]}" "$@"
  else
    local source
    source=$(std_source)
    RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$source "${cargo[@]}" -Zbuild-std=std,panic_unwind "$@"
  fi
}

# Cargo's flags for a native target. Luau is of no use unoptimised.
profile=(--config 'profile.release.package.volley-engine.strip="symbols"')
if [ -n "$quick" ]; then
  profile+=(--config profile.release.opt-level=0 --config profile.release.package.mlua-sys.opt-level=1
    --config profile.release.package.volley-engine.incremental=true)
fi
