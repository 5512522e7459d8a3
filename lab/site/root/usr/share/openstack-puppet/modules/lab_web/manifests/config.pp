# Runs in the configuration container, and writes the file that the service's container mounts.
class lab_web::config (String $month) {
  file { '/etc/lab-web': ensure => directory }
  file { '/etc/lab-web/month': content => "${month}\n" }
}
