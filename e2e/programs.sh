# Where the programs of the test clusters are, and how they are installed. For scripts to source.

e2e=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cache=${CONTROL_PLANE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/flink-watermark-operator}
kubernetes=$cache/kubernetes-1.34.3
helm3=$cache/helm-3.19.0
helm4=$cache/helm-4.2.0
flink_operator=$cache/flink-operator-1.7.0
flink_crds=$cache/flink-crds-1.10.0

# conda-forge builds these programs for x86-64 only.
debian=(openssl curl etcd-server)
emulator=()
if [[ $(uname -m) != x86_64 ]]; then
  debian+=(qemu-user-static libc6-amd64-cross)
  emulator=(qemu-x86_64-static -L /usr/x86_64-linux-gnu)
  export ETCD_UNSUPPORTED_ARCH=arm64
fi

fail() { echo "$(basename "$0"): $*" >&2; exit 1; }

# once DIR COMMAND...: an interrupted install leaves no marker, so it is done again.
once() {
  local target=$1; shift
  [[ -e $target/.installed ]] && return
  rm -rf "$target"
  "$@"
  touch "$target/.installed"
}

conda() {
  command -v micromamba >/dev/null || fail "micromamba is not on PATH; it installs ${*:2}"
  CONDA_OVERRIDE_GLIBC=2.36 micromamba create -q -y --platform linux-64 -c conda-forge -p "$@"
}

dependency() { mvn -B -q "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:$1" \
  -f "$e2e/kubernetes/flink-operator/pom.xml" "${@:2}"; }

install() {
  local missing=() package root=()
  for package in "${debian[@]}"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  if ((${#missing[@]})); then
    ((EUID == 0)) || root=(sudo)
    "${root[@]}" apt-get update -qq
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
  fi
  mkdir -p "$cache"
  once "$kubernetes" conda "$kubernetes" kubernetes-server=1.34.3 kubernetes-client=1.34.3
  once "$helm3" conda "$helm3" kubernetes-helm=3.19.0
  once "$helm4" conda "$helm4" kubernetes-helm=4.2.0
  once "$flink_operator" dependency copy-dependencies -DoutputDirectory="$flink_operator"
  once "$flink_crds" dependency unpack -Dartifact=org.apache.flink:flink-kubernetes-operator-api:1.10.0 \
    -Dmdep.unpack.includes='**/*-v1.yml' -DoutputDirectory="$flink_crds" -DmarkersDirectory="$flink_crds"
}
