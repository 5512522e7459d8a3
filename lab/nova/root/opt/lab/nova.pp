# Like puppet-nova in a container, this writes nova.conf afresh, and takes the pin from Puppet's data.
$pin = lookup('nova::upgrade_level_compute', String, 'first', '')
$sections = {
  'DEFAULT'        => "transport_url = rabbit://nova:nova@infra:5672/${lookup('lab::vhost')}",
  'database'       => "connection = mysql+pymysql://lab:lab@infra/${lookup('lab::database')}",
  'api_database'   => if lookup('lab::api_database') { 'connection = mysql+pymysql://lab:lab@infra/nova_api' },
  'upgrade_levels' => if $pin != '' and !$facts['forget_pin'] { "compute=${pin}" },
}
$added = $sections.filter |$name, $option| { $option }.map |$name, $option| { "\n[${name}]\n${option}\n" }

file { lookup('lab::conf'):
  content => join([file('/opt/lab/nova.conf')] + $added),
  mode    => '0644',
}
