---
# A host without systemd has no units, which is no error.
__nova_host_show:
  - sh
  - -c
  - '[ ! -d /run/systemd/system ] || exec systemctl show -p Id -p ActiveState -p UnitFileState -- "$0" "$@"'
  - "*nova*.service"
# Runs standard input with the interpreter named in the first line of nova-manage.
__nova_host_shebang: >-
  manage=$(command -v "$0") || { echo "$0 is not installed" >&2; exit 127; };
  exec $(sed -n '1s/^#! *//p' "$manage") - "$@"
