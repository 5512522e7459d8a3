---
services: [mysql, mariadb, galera]
order: 30
guards: []
# Read from the files, since the server may be down. A table's definition starts with 82 bytes that differ between nodes.
data_versions: |
  for database in /var/lib/mysql/*/; do
    case $database in */mysql/mysql/ | */performance_schema/ | */sys/ | *'*'*) continue ;; esac
    printf 'the schema of the database %s\t%s\n' "$(basename "$database")" "$(tail -v -c +83 "$database"*.frm | cksum)"
  done
  cat /var/lib/mysql/*_upgrade_info | awk -F . 'NR == 1 { print "the data format of MariaDB\t" $1 "." $2 }'
