# shellcheck shell=bash
# For the build scripts one folder down, which source it from their own folder. Builds the base image first.
export CONTAINERS_CONF=${CONTAINERS_CONF:-$PWD/../containers.conf}

# build IMAGE CONTAINERFILE RECIPE [OPTION...]: builds unless the image already carries that recipe.
build() {
  [[ -z $(podman images --quiet --filter "reference=$1" --filter "label=upstep.layer=$3") ]] || return 0
  podman build --pull=never --layers=false --label "upstep.layer=$3" --tag "$1" --file "$2" "${@:4}" .
}
digest() { cat "$@" | sha256sum | cut -c1-16; }

UPSTEP_IMAGE='' ../build-base.sh
