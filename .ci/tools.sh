# Shared by the scripts in this folder.

# Installs those of these Debian packages that are missing, or says how to.
need_packages() {
  dpkg --status "$@" >/dev/null 2>&1 && return
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "this needs Debian's packages, or your system's like them: sudo apt-get install $*" >&2
    exit 1
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=600 "$@" >/dev/null
}

# `need_conda FOLDER PACKAGE...` installs packages of conda-forge in a folder of their own.
need_conda() {
  if ! command -v micromamba >/dev/null; then
    echo "this needs micromamba, to install from conda-forge: ${*:2}" >&2
    exit 1
  fi
  micromamba create -q -y -c conda-forge -p "$@"
}

# Runs a command, and fails unless it succeeds and prints the text.
expect() {
  local text=$1 output
  shift
  echo "+ $*"
  output=$("$@") || { echo "$output"; echo "failed: $*" >&2; exit 1; }
  grep -qF -- "$text" <<<"$output" || { echo "$output"; echo "missing: $text" >&2; exit 1; }
}

# Runs a command, and fails unless it fails and says the text.
refused() {
  local text=$1 output
  shift
  echo "+ $*"
  if output=$("$@" 2>&1); then echo "not refused: $*" >&2; exit 1; fi
  grep -qF -- "$text" <<<"$output" || { echo "$output"; echo "missing: $text" >&2; exit 1; }
}
