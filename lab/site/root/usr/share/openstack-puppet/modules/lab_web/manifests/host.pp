# Runs on the host in every deploy step, and logs that. It fails in step N while /etc/lab-fail-step-N exists.
class lab_web::host (String $month, Integer $step = Integer(lookup('step'))) {
  exec { 'log the step':
    command  => "test ! -e /etc/lab-fail-step-${step} && echo '${month} deploy ${step}' >>/var/log/lab-web",
    provider => shell,
  }
}
