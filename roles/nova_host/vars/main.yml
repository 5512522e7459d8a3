---
__nova_host_show: [systemctl, show, --property=Id, --property=ActiveState, --property=UnitFileState, "*nova*.service"]
# Runs standard input with the interpreter named in the first line of nova-manage.
__nova_host_shebang: >-
  manage=$(command -v "$0") || { echo "$0 is not installed" >&2; exit 127; };
  exec $(sed -n '1s/^#! *//p' "$manage") - "$@"
