---
# Runs standard input with the interpreter named in the first line of nova-manage.
__nova_host_shebang: >-
  manage=$(command -v "$0") || { echo "$0 is not installed" >&2; exit 127; };
  python=$(sed -n '1s/^#! *//p' "$manage");
  case $python in */sh | */sh\ * | *bash* | "") echo "$0 is no Python script" >&2; exit 127 ;; esac;
  exec $python - "$@"
